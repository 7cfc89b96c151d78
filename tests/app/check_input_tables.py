"""Holds tables as their publishers serve them to their right readings. The one argument is the program."""

import csv
import io
import json
import unittest
import zipfile

import numpy as np
from inputs import INPUTS, InputCase, isofield, lines_of
from osgeo import gdal

gdal.UseExceptions()
GERMANY, KANSAS, FEW = "8,49.9,8.4,50.1", "-98,37.9,-97.6,38.1", "-98,38,-97.8,38.2"
HOURS = "10:00 to 11:00"
HEADER = "id,time,lon,lat,value"
MAP = ["--window=1h", "--radius=20km", "--extent=7.9,49.8,8.5,50.2", "--size=32"]
# The file and its options; then its rows, times, extent, quantity and values.
CASES = [
    ("parameter-column.csv --quantity=PM2.5", "24: 8 used, 16 filtered out", HOURS, GERMANY, "pm25", "10 to 60 µg/m³"),
    ("value-type-list.json --quantity=P2", "40: 8 used, 32 filtered out", "10:00 to 10:05", GERMANY, "P2", "10 to 60"),
    ("width-row.rdb", "4: 4 used", "10:00 to 10:00", KANSAS, None, "1 to 4"),
    ("station-series.nc", "12: 12 used", "10:00 to 12:00", GERMANY, "pm25", "10 to 60 ug m-3"),
    ("uplinks.jsonl", "8: 8 used", HOURS, GERMANY, "pm25", "10 to 60"),
    ("uplinks-no-position.jsonl --stations=stations.csv", "8: 8 used", HOURS, GERMANY, "pm25", "10 to 60"),
    ("many-sentinels.csv", "30: 23 used, 7 without a value", "10:00 to 15:00", "8,50,8.4,50.1", None, "60 to 580"),
    ("acq-date-time.csv --value=frp", "8: 8 used", "04:05 to 19:30", "-98,37.9,-97.6,38.11", "frp", "10 to 60"),
    ("colon-dates.txt", "8: 7 used, 1 without a value", "2024-03-02T10:00 to 2024-03-02T11:00", GERMANY, "AOD_500nm", "0.1 to 0.6"),
    ("zone-column.csv", "8: 8 used", HOURS, KANSAS, None, "10 to 60"),
    ("validity-flag.csv", "8: 7 used, 1 without a value", "11:00 to 12:00", GERMANY, "PM10", "10 to 60 µg/m3"),
    ("indoor.csv", "5: 4 used, 1 filtered out", "10:00 to 10:00", GERMANY, "pm25", "150 to 153"),
    ("indoor.csv --filter=location_type=inside", "5: 1 used, 4 filtered out", "10:00 to 10:00", "8.2,50,8.2,50", "pm25", "3 to 3"),
    ("headerless-pipes.dat --stations=headerless-pipes-sites.dat --quantity=pm25", "16: 8 used, 8 filtered out", HOURS, KANSAS, "PM2.5", "10 to 60 UG/M3"),
    ("mg-and-ug.csv", "4: 4 used", "10:00 to 10:00", GERMANY, None, "90 to 120 µg/m³"),
    ("mg-and-ug.csv --unit=mg/m3 --quantity=dust", "4: 4 used", "10:00 to 10:00", GERMANY, "dust", "0.09 to 0.12 mg/m3"),
    ("start-end-measure.geojson", "5: 4 used, 1 without a value", "11:00 to 11:00", GERMANY, None, "0.1 to 0.4 µSv/h"),
    ("site-latitude.csv", "8: 8 used", "00:00 to 2024-03-21T00:00", KANSAS, "Daily Mean PM2.5 Concentration", "10 to 60 ug/m3 LC"),
    ("local-and-gmt.csv", "8: 8 used", HOURS, KANSAS, "PM2.5 - Local Conditions", "10 to 60 µg/m³"),
    ("valid-date-time.dat --quantity=PM25", "8: 8 used", HOURS, KANSAS, "PM25", "10 to 60 UG/M3"),
    ("gauges.rdb --stations=gauges-sites.rdb", "8: 8 used", HOURS, KANSAS, "Gage height (00065)", "1 to 6 ft"),
    ("gauges.rdb --stations=gauges-sites.rdb --value=1001_00065", "8: 8 used", HOURS, KANSAS, "Gage height (00065)", "1 to 6 ft"),
    ("fields-and-data.json", "5: 4 used, 1 rejected", "09:59:30Z to 10:00", KANSAS, "pm2.5", "10 to 40"),
    ("things-expanded.json", "8: 8 used", HOURS, GERMANY, None, "10 to 60 µg/m³"),
    ("position-above-header.csv", "6: 5 used, 1 without a value", "23:00 to 2024-03-21T00:00", "-1.4,52,-1,52.1", "Nitrogen dioxide", "10 to 32 ugm-3"),
    ("alder.dat --stations=stations.csv", "3: 2 used, 1 without a value", "10:00 to 12:00", "8,50,8,50", "PM25_Avg", "10 to 12 ug/m3"),
    ("exchange.EUR", "8: 8 used", HOURS, GERMANY, "T-GAMMA", "10 to 60 nSv/h"),
    ("minus-and-west.log", "4: 4 used", "10:00 to 10:00:15Z", "-97.505,38,-97.5,38.005", None, "1 to 2.5 µSv/h"),
    ("other-sentence.log", "4: 4 used", "10:00 to 10:00:15Z", "8,50,8,50.005", None, "1 to 4 µSv/h"),
    ("lost-zeros.csv --stations=lost-zeros-stations.csv", "8: 8 used", HOURS, GERMANY, None, "10 to 60"),
    ("line-protocol.lp", "8: 8 used", HOURS, GERMANY, "pm25", "10 to 60"),
    ("senml.json", "8: 8 used", HOURS, GERMANY, "pm25", "10 to 60 ug/m3"),
    ("hour-observed.json", "3: 3 used", "11:00 to 11:00", FEW, "PM2.5", "10 to 30 AQI"),
    ("month-and-minute.txt --value=WSPD", "3: 2 used, 1 without a value", "10:40 to 10:50", "-73.9,32.7,-72.242,34.703", "WSPD", "4 to 5 m/s"),
    ("period-and-coverage.json", "3: 3 used", "02:00 to 04:00", "-98,38,-98,38", "pm25", "10 to 30 µg/m³"),
    ("date-of-last-change.csv", "3: 3 used", "00:00 to 00:00", FEW, "Ozone", "0.01 to 0.03 ppm"),
    ("up-to-date.csv", "3: 2 used, 1 without a value", "10:00 to 10:00", "-98,38,-97.8,38.1", "PM10", "10 to 20 ug/m3"),
    ("headerless-verbose.csv", "3: 3 used", "10:00 to 10:00", FEW, "PM2.5", "10 to 30 UG/M3"),
    ("zipped.csv.zip", "8: 8 used", HOURS, GERMANY, None, "10.5 to 60.5 µg/m³"),
    ("one-h-format.xlsx", "240: 240 used", "2011-03-15T00:00 to 2011-03-16T23:00", "140.1,37.1,140.5,37.1", None, "5 to 100"),
    ("iso-dates.xlsx", "4: 4 used", "2011-03-15T00:00 to 2011-03-15T12:00", "140.1,37.1,140.1,37.1", None, "5 to 5"),
    ("from-1904.xlsx", "4: 4 used", "2011-03-15T00:00 to 2011-03-15T12:00", "140.1,37.1,140.1,37.1", None, "5 to 5"),
]
LABELS = ["rows", "times", "extent", "quantity", "values"]


def rows(*tails):
    return "".join(f"s{i},2024-03-20T10:00Z,{8 + i / 10},50,{tail}\n" for i, tail in enumerate(tails))


class Publishers(InputCase):
    def test_each_file_gives_its_readings(self):
        for command, *facts in CASES:
            with self.subTest(command):
                self.check(command.split(), **dict(zip(LABELS, facts)))

    def test_a_table_saved_again_gives_the_same(self):
        for command, *facts in CASES:
            name, *options = command.split()
            if not name.endswith((".csv", "time.dat")):
                continue
            cells = list(csv.reader(io.StringIO((INPUTS / name).read_text())))
            for delimiter in ";\t":
                text = io.StringIO()
                csv.writer(text, delimiter=delimiter).writerows([["Saved again"], [], *cells[:-2], [], *cells[-2:]])
                with self.subTest(command, delimiter=delimiter):
                    self.check([self.write("again.csv", text.getvalue()), *options], **dict(zip(LABELS, facts)))

    def test_a_live_feed_gives_the_frames_of_the_file(self):
        for command, *_ in CASES:
            name, *options = command.split()
            # A live feed keeps the unit that comes first, and has no later rows to judge a code by.
            if name.endswith((".nc", ".zip", ".xlsx")) or command in ("mg-and-ug.csv", "many-sentinels.csv"):
                continue
            with self.subTest(command):
                results = [isofield("run", source, *options, *MAP[:2], "--size=8", "--lateness=2d", "--above=0", "--alert", text=(INPUTS / name).read_text()) for source in (name, "-")]
                stored, live = ((lines_of("frame", each), {(a["quantity"], a["unit"]) for a in lines_of("alert", each) if a["rule"] == "alert"}) for each in results)
                self.assertEqual([(f["end"], f["samples"]) for f in live[0]], [(f["end"], f["samples"]) for f in stored[0]], results[1].stderr)
                self.assertEqual((live[1], len(stored[1])), (stored[1], 1))

    def test_each_usgs_site_has_its_own_columns(self):
        def site(number, series, *values):
            head = ["agency_cd", "site_no", "datetime", "tz_cd", *series]
            return f"# Site {number}\n" + "".join("\t".join(row) + "\n" for row in (head, ["5s"] * len(head), ["XX", number, "2024-03-20 05:00", "CDT", *values]))

        text = site("07000000", ["1_00060", "2_00065"], "100", "3") + site("07000001", ["3_00065", "4_00060"], "2", "200") + site("07000002", ["5_00060"], "Ice")
        for delimiter in "\t;":
            arguments = [self.write("sites.rdb", text.replace("\t", delimiter)), "--stations=gauges-sites.rdb"]
            self.assertIn("'Discharge (00060)' (2 rows), 'Gage height (00065)' (2 rows)", self.refusal(*arguments))
            self.check([*arguments, "--quantity=00060"], rows="5: 2 used, 2 filtered out, 1 without a value", times="10:00 to 10:00", values="100 to 200 ft³/s")

    def test_another_header_is_refused_though_its_names_start_with_digits(self):
        text = "id,time,lon,lat,2m_wind\n" + rows(1) + "id,time,lon,lat,10m_wind\n" + rows(2)
        self.assertIn("here is another header", self.refusal(self.write("a.csv", text)))

    def test_an_index_is_no_concentration(self):
        start = "38,-98,2024-03-20T10:00,PM2.5,"
        self.check([self.write("a.csv", start + "51,2\n" + start + "40,1\n")], values="40 to 51 AQI")
        both = self.write("b.csv", start + "9.5,UG/M3,52,2\n")
        self.check([both], values="9.5 to 9.5 UG/M3")
        self.check([both, "--value=AQI"], values="52 to 52 AQI")
        self.assertIn("values in 'AQI' cannot be converted", self.refusal(both, "--value=AQI", "--unit=ug/m3"))

    def test_a_code_in_a_column_of_units_multiplies_nothing(self):
        self.assertIn("cannot be converted to one", self.refusal(self.write("a.csv", f"{HEADER},unit\n" + rows("5,1", "5,2"))))

    def test_a_reading_has_its_own_time_and_not_that_of_the_answer(self):
        reading = {"id": "a", "lon": 8, "lat": 50, "value": 1}
        feature = {"type": "Feature", "geometry": {"type": "Point", "coordinates": [8, 50]}, "properties": {"value": 1, "end_measure": "2024-03-20T10:00:00Z"}}
        for answer in (
            {"timestamp": "2024-03-20T12:34:00Z", "data": [reading | {"timestamp": "2024-03-20T10:00:00Z"}]},
            {"timestamp": "2024-03-20T10:00:00Z", "data": [reading | {"calibrated": "2020-01-01T00:00:00Z"}]},
            {"type": "FeatureCollection", "timeStamp": "2024-03-20T12:34:00Z", "features": [feature]},
        ):
            frames = lines_of("frame", isofield("run", "-", *MAP, text=json.dumps(answer) + "\n"))
            self.assertEqual([frame["end"] for frame in frames], ["2024-03-20T10:00:00Z"], answer)

    def test_an_observation_has_its_own_time_and_not_its_datastreams(self):
        things = json.loads((INPUTS / "things-expanded.json").read_text())
        for thing in things["value"]:
            thing["Datastreams"][0]["phenomenonTime"] = "2018-01-01T00:00:00Z/2024-03-20T11:00:00Z"
        self.check([self.write("a.json", json.dumps(things))], times=HOURS)

    def test_dates_that_were_written_anew_do_not_have_the_publishers_order(self):
        text = "AQSID,ValidDate,ValidTime,Latitude,Longitude,PM25\n1,03/04/24,10:00,38,-98,5\n"
        self.check([self.write("a.csv", text)], times="2024-03-04T10:00 to 2024-03-04T10:00")
        self.assertIn("--date-order dmy", self.refusal(self.write("b.csv", text.replace("03/04/24", "04.03.2024"))))

    def test_senml_records_without_names_are_of_their_base_name(self):
        pack = [{"bn": "urn:dev:a", "bt": 1710928800, "bu": "%RH", "v": 20}, {"u": "lon", "v": 8}, {"u": "lat", "v": 50}, {"t": 3600, "v": 21}]
        self.check([self.write("a.json", json.dumps(pack))], rows="2: 2 used", extent="8,50,8,50", values="20 to 21 %RH")

    def test_the_unnamed_series_of_one_location_are_not_mixed(self):
        latest = [{"datetime": {"utc": f"2024-03-20T1{i}:00:00Z"}, "value": i, "coordinates": {"latitude": 50, "longitude": 8}, "sensorsId": i, "locationsId": 7} for i in (1, 2)]
        path = self.write("a.json", json.dumps({"results": latest}))
        self.assertIn("a station has several series", self.refusal(path))
        self.check([path, "--filter=sensorsId=2"], values="2 to 2")

    def test_a_station_is_found_without_its_country_and_above_the_header(self):
        stations = "--stations=" + str(self.write("sites.csv", "code,lon,lat\nSPO.1,8,50\nSPO.2,9,51\n"))
        text = "Samplingpoint,Start,End,Value,Validity,ResultTime\nDE/SPO.2,2024-03-20 09:00,2024-03-20 10:00,4,1,2024-03-21 08:00\n"
        self.check([self.write("a.csv", text), stations], times="10:00 to 10:00", extent="9,51,9,51")
        self.check([self.write("b.csv", "Hourly data\n,,SPO.2\nDate,time,NO2\n2024-03-20,10:00,4\n"), stations], extent="9,51,9,51")

    def test_the_eeas_downloads_are_not_taken_for_utc(self):
        path = self.write("a.csv", "Samplingpoint,lon,lat,Start,End,Value,AggType,Validity\nS,8,50,2024-03-20 10:00,2024-03-20 11:00,4,hour,1\n")
        self.assertIn("give --timezone +01:00", self.refusal(path))
        self.check([path, "--timezone=+01:00"], times="10:00 to 10:00")

    def test_no_reading_takes_the_place_of_another_station(self):
        stations = "--stations=" + str(self.write("sites.csv", "code,lon,lat\nDE/S1,8,50\nAlder,9,51\nBirch,10,52\n"))
        text = "id,time,value\nFR/S1,2024-03-20 10:00,4\nAlder,2024-03-20 10:00,4\n"
        self.check([self.write("a.csv", text), stations], rows="2: 1 used, 1 rejected", extent="9,51,9,51")
        text = "Sent from,Alder\ntime,post,value\n2024-03-20 10:00,Alder,4\n2024-03-20 10:00,Birch,5\n"
        self.check([self.write("b.csv", text), stations], sensors="2", extent="9,51,10,52")

    def test_lists_of_names_and_units_beside_the_rows(self):
        table = {"columnNames": ["longitude", "latitude", "time", "wtmp"], "columnUnits": ["degrees_east", "degrees_north", "UTC", "degree_C"], "rows": [[8, 50, "2024-03-20T10:00:00Z", 10]]}
        self.check([self.write("a.json", json.dumps({"table": table}))], quantity="wtmp", values="10 to 10 degree_C")

    def test_a_value_packed_with_its_flag_is_refused(self):
        text = 'STATION,DATE,LATITUDE,LONGITUDE,REPORT_TYPE,TMP\n1,2024-03-20T10:00:00,38,-98,FM-15,"+0106,5"\n'
        self.assertIn("packs a scaled value", self.refusal(self.write("a.csv", text), "--value=TMP"))

    def test_two_names_of_one_quantity_go_together_on_request(self):
        files = [self.write(f"{name}.csv", f"id,time,lon,lat,{name}\n" + rows(1)) for name in ("pm25", "fine_dust")]
        self.assertIn("--quantity none", self.refusal(*files))
        self.check([*files, "--quantity=none"], rows="2: 2 used")

    def test_lists_side_by_side_and_sorted_keys(self):
        hourly = {"time": ["2024-03-20T10:00", "2024-03-20T11:00"], "pm10": [3, 4]}
        text = json.dumps({"latitude": 50, "longitude": 8, "hourly_units": {"pm10": "μg/m³"}, "hourly": hourly})
        self.check([self.write("a.json", text)], times=HOURS, quantity="pm10", values="3 to 4 μg/m³")
        text = json.dumps(json.loads((INPUTS / "fields-and-data.json").read_text()), sort_keys=True, indent=1)
        self.check([self.write("b.json", text)], rows="5: 4 used, 1 rejected", values="10 to 40")

    def test_lists_of_properties_beside_the_values(self):
        self.check(["waterml.json"], sensors="3", times="10:00 to 11:00", quantity="Gage height, ft")

    def test_a_flag_is_known_however_its_number_is_written(self):
        for flag in ("-1.0", "\u22121", "(1)"):
            text = (INPUTS / "validity-flag.csv").read_text().replace(",-1,", f",{flag},")
            self.check([self.write("a.csv", text)], rows="8: 7 used, 1 without a value")

    def test_a_no_break_space_makes_no_second_quantity(self):
        self.check([self.write("a.csv", "id,lon,lat,parameter,value\na,8,50,PM 10,1\nb,9,50,PM\u00a010,2\n")], rows="2: 2 used")

    def test_a_short_time_of_day_has_lost_its_zeros(self):
        self.check([self.write("a.csv", "lat,lon,acq_date,acq_time,frp\n1,2,2024-03-20,5,1\n1,2,2024-03-20,130,1\n")], times="00:05 to 01:30")

    def test_a_zone_of_several_places_is_asked_for(self):
        path = self.write("a.csv", "id,time,tz,lon,lat,value\na,2024-03-20 10:00,CST,1,2,3\n")
        self.assertIn("give --timezone", self.refusal(path))
        self.check([path, "--timezone=+08:00"], times="02:00 to 02:00")

    def test_one_id_in_two_unicode_forms_is_one_sensor(self):
        self.check(["id-spelling.csv"], sensors="2")

    def test_a_table_without_a_header_can_be_read_by_the_columns_that_its_refusal_names(self):
        path = self.write("a.csv", "2024-03-20T10:00Z,50.5,8.5,3\n2024-03-20T11:00Z,50.5,8.5,4\n")
        self.assertRegex(self.refusal(path), "has no header.*'column2'")
        self.check([path, "--x=column3", "--y=column2"], rows="2: 2 used", times=HOURS, values="3 to 4")

    def test_alerts_name_the_station_the_quantity_and_the_unit(self):
        (alert, *_) = lines_of("alert", isofield("run", "parameter-column.csv", "--quantity=pm25", "--above=55", "--alert"))
        self.assertRegex(alert["text"], "^pm25 is 60 µg/m³ at Damson")

    def test_swapped_rows_are_put_back(self):
        good = "".join(f"s{i},{t},{8 + i / 50},{50 + i % 4 / 50},1\n" for t in (60, 120) for i in range(12))
        text = f"{HEADER}\n{good}hot,120,50.03,8.1,900\n"
        self.check([self.write("a.csv", text)], extent="8,50,8.22,50.06")
        (alert,) = lines_of("alert", isofield("run", "-", *MAP, "--above=50", "--alert", text=text))
        self.assertEqual((alert["peak_lon"], alert["peak_lat"]), (8.1, 50.03))


class Measures(InputCase):
    def test_quantities_are_never_mixed(self):
        self.assertIn("'o3' (8 rows), 'pm10' (8 rows), 'pm25' (8 rows); pick one, as in --quantity", self.refusal("parameter-column.csv"))
        self.assertIn("no reading is of 'no2'", self.refusal("parameter-column.csv", "--quantity=no2"))
        path = self.write("a.csv", f"{HEADER},pollutant\n" + rows("1,PM1.0", "2,PM10"))
        self.check([path, "--quantity=pm10"], values="2 to 2")

    def test_series_without_their_quantity_are_not_mixed(self):
        self.assertIn("a station has several series", self.refusal("things-two-series.json"))
        self.check(["things-two-series.json", "--quantity=none"], rows="6: 6 used")

    def test_a_column_of_quantities_is_found_under_any_name(self):
        path = self.write("a.csv", f"{HEADER},Komponente\n" + rows("1,Ozon", "2,Ozon") + rows("30,Staub", "40,Staub"))
        self.assertIn("several quantities", self.refusal(path))
        self.check([path, "--quantity=none"], values="1 to 40")

    def test_queries_may_each_pick_their_own_quantity(self):
        queries = [f"--query=SELECT ST-IDW(loc, val) AS {name} FROM sensors WHERE parameter = '{name}'" for name in ("o3", "pm10")]
        self.assertEqual({frame["samples"] for frame in lines_of("frame", isofield("run", "parameter-column.csv", "--window=1h", *queries))}, {4})

    def test_units_are_converted_or_refused(self):
        for unit, options, values in [
            ("K", ["--unit=°C"], "26.85 to 26.85 °C"),
            ("F", ["--unit=C"], "148.88889 to 148.88889 C"),
            ("mb", ["--unit=kPa"], "30 to 30 kPa"),
            ("nSv/h", ["--unit=µSv/h"], "0.3 to 0.3 µSv/h"),
            ("cpm", ["--unit=µSv/h", "--scale=0.01"], "3 to 3 µSv/h"),
            ("", ["--unit=ppm"], "300 to 300 ppm"),
        ]:
            path = self.write("a.csv", f"{HEADER},unit\n" + rows(f"300,{unit}", f"-999,{unit}"))
            self.check([path, *options], values=values)
        for first, second in ("ppm", "µg/m³"), ("cpm", "µSv/h"), ("µGy/h", "µSv/h"), ("s", "Hz"):
            path = self.write("a.csv", f"{HEADER},unit\n" + rows(f"1,{first}", f"2,{first}", f"3,{second}"))
            self.assertIn(f"--filter 'unit={first}'", self.refusal(path))
            self.check([path, f"--filter=unit={first}"], values=f"1 to 2 {first}")
            self.assertIn("cannot be converted", self.refusal(path, f"--filter=unit={first}", f"--unit={second}"))

    def test_a_live_feed_converts_to_its_first_unit_and_says_what_it_leaves_out(self):
        text = f"{HEADER},unit,parameter\n" + rows("10,ug/m3,pm25", "0.2,mg/m3,pm25", "900,ug/m3,o3")
        result = isofield("run", "-", *MAP, "--above=50", "--alert", text=text)
        self.assertEqual([alert["peak"] for alert in lines_of("alert", result) if alert["rule"] == "alert"], [200])
        self.assertEqual(lines_of("summary", result)[0]["rejected"], 1)
        self.assertIn("several quantities", result.stderr)

    def test_a_saturated_sensor_passes_its_own_limit(self):
        path = self.write("a.csv", f"{HEADER}\n" + rows(">1000", "<0.5", "7"))
        for condition, sensor in ("--above=1000", "s0"), ("--below=0.5", "s1"):
            self.assertEqual([alert["sensor"] for alert in lines_of("alert", isofield("run", path, condition, "--alert"))], [sensor])

    def test_directions_are_interpolated_on_the_circle(self):
        isofield("run", "wind-direction.csv", "--size=64", "--out", self.folder)
        image = gdal.Open(str(self.folder / "field-000000.tif"))
        self.assertLessEqual(np.nanmax(np.abs((image.ReadAsArray() + 180) % 360 - 180)), 10.001)
        self.assertEqual((image.GetMetadataItem("QUANTITY"), image.GetMetadataItem("UNIT")), ("wind_direction", "°"))

    def test_a_recording_keeps_the_quantity(self):
        isofield("run", "parameter-column.csv", "--quantity=o3", "--record", self.folder / "r")
        self.check([self.folder / "r", "--unit=mg/m3"], quantity="o3", values="0.08 to 0.13 mg/m3")

    def test_a_quoted_value_that_no_row_has(self):
        text = f"{HEADER},kind\n" + rows("1,dose", "2,dose")
        query = "--query=SELECT ST-IDW(loc, val) > 5 FROM sensors WHERE "
        refused = isofield("run", self.write("a.csv", text), query + "kind = 'dosis'")
        self.assertEqual(refused.returncode, 2)
        self.assertIn("no row has it as its 'kind'", refused.stderr)
        for harmless in "kind != 'test'", "kind NOT IN ('test')":
            self.assertEqual(isofield("run", self.folder / "a.csv", query + harmless).returncode, 0)
        self.assertIn("the query asks for 'dosis'", isofield("run", "-", *MAP, query + "kind = 'dosis'", text=text).stderr)


class Damage(InputCase):
    def test_a_file_that_is_cut_short_says_so(self):
        for name, cut in ("senml.json", "},"), ("exchange.EUR", "10:00Z;"), ("zone-column.csv", "-97.8,3"):
            text = (INPUTS / name).read_text()
            self.assertIn("cut short", self.facts(self.write(name, text[: text.rindex(cut) + len(cut)]))["notes"], name)

    def test_a_damaged_archive_or_workbook_is_refused(self):
        with zipfile.ZipFile(INPUTS / "one-h-format.xlsx") as whole, zipfile.ZipFile(self.folder / "a.xlsx", "w") as half:
            for name in whole.namelist():
                half.writestr(name, whole.read(name)[:30_000])
        self.assertIn("damaged", self.refusal(self.folder / "a.xlsx"))
        with zipfile.ZipFile(self.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.csv", f"{HEADER}\n" + rows(*range(3000)))
        packed = bytearray((self.folder / "a.zip").read_bytes())
        packed[len(packed) // 2] ^= 1
        (self.folder / "a.zip").write_bytes(packed)
        self.assertIn("damaged", self.refusal(self.folder / "a.zip"))

    def test_a_changed_digit_in_an_uncompressed_archive_or_workbook_is_refused(self):
        with zipfile.ZipFile(INPUTS / "one-h-format.xlsx") as whole, zipfile.ZipFile(self.folder / "a.xlsx", "w") as plain:
            for name in whole.namelist():
                plain.writestr(name, whole.read(name))
        with zipfile.ZipFile(self.folder / "a.zip", "w") as archive:
            archive.writestr("a.csv", f"{HEADER}\n" + rows(37.1, 2))
        for path in self.folder / "a.xlsx", self.folder / "a.zip":
            self.assertNotIn("damaged", self.facts(path)["notes"])
            path.write_bytes(path.read_bytes().replace(b"37.1", b"97.1", 1))
            self.assertIn("damaged", self.refusal(path))

    def test_limits_are_refused(self):
        text = "".join(json.dumps({"time": 1, "lon": 1, "lat": 2, "value": 3, f"k{i}": "x"}) + "\n" for i in range(5000))
        self.assertIn("over 1,024 different keys", self.refusal(self.write("a.jsonl", text)))
        result = isofield("run", self.write("a.isofield", "format = 1\n" + "a." * 100_000 + "a = 1\n"))
        self.assertIn("more than 64 dots", result.stderr)
        with zipfile.ZipFile(self.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.csv", "\n" * (80 << 20))
        self.assertIn("200 times", self.refusal(self.folder / "a.zip"))


if __name__ == "__main__":
    unittest.main()
