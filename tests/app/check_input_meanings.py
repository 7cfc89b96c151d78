"""Holds what a table says of its quantities, units, flags and times to the right readings. The one argument is the program."""

import json
import unittest

import numpy as np
from inputs import INPUTS, InputCase, isofield
from osgeo import gdal

gdal.UseExceptions()
TEN = "2024-03-20T10:00:00Z"
STATIONS = "id,lon,lat\na,8,50\nb,8.1,50\n"


def table(header, *tails):
    """A row for each tail, each from another station."""
    return f"id,time,lon,lat,{header}\n" + "".join(f"s{i},{TEN},{8 + i / 10},{50 + i % 2 / 10},{tail}\n" for i, tail in enumerate(tails))


class Meanings(InputCase):
    def listed(self, text=STATIONS):
        return f"--stations={self.write('list.csv', text)}"

    def write_json(self, value):
        return self.write("a.json", json.dumps(value))


class Quantities(Meanings):
    def test_a_wide_tables_rows_may_be_of_several_quantities(self):
        arguments = [self.write("a.csv", "date,hour,type,a,b\n" + "".join(f"20240320,{h},AQI,100,101\n20240320,{h},CO,1,2\n" for h in (10, 11))), self.listed()]
        self.assertIn("several quantities: 'AQI' (4 rows), 'CO' (4 rows)", self.refusal(*arguments))
        self.check([*arguments, "--quantity=co"], values="1 to 2", times="10:00 to 11:00")

    def test_a_filter_on_the_unit_may_leave_several_quantities(self):
        series = [{"kind": kind, "unit": unit, "time": TEN, "value": 1} for kind, unit in (("air", "°C"), ("water", "°C"), ("level", "cm"))]
        path = self.write_json([{"lon": lon, "lat": 50, "series": series} for lon in (8, 9)])
        self.assertIn("'air' (2 rows), 'water' (2 rows)", self.refusal(path, "--filter=series.unit=°C"))

    def test_the_stations_file_may_say_what_each_measures(self):
        arguments = [self.write("a.csv", f"id,time,value\na,{TEN},0.5\nb,{TEN},80\n"), self.listed("id,lon,lat,parameter,unit\na,8,50,level,m\nb,8,50,flow,m3/s\n")]
        self.assertIn("several quantities", self.refusal(*arguments))
        self.check([*arguments, "--quantity=level", "--unit=cm"], rows="2: 1 used, 1 filtered out", values="50 to 50 cm")

    def test_a_channel_names_its_fields(self):
        channel = {"id": 9, "latitude": 50, "longitude": 8, "field1": "Dust", "last_entry_id": 1}
        self.check([self.write_json({"channel": channel, "feeds": [{"created_at": TEN, "entry_id": 1, "field1": "19"}]})], quantity="Dust", values="19 to 19")

    def test_the_dominant_pollutant_is_not_the_quantity(self):
        path = self.write("a.csv", table("sitename,county,aqi,pollutant,pm10", "x,y,60,ozone,40", "z,y,70,dust,41"))
        self.check([path, "--quantity=pm10"], rows="2: 2 used", quantity="pm10")

    def test_a_column_of_codes_or_hours_is_not_passed_over(self):
        text = "id,date,lon,lat,uur,value\n" + "".join(f"{s},2024-03-20,8,5{s},{h},{h}.5\n" for s in (0, 1) for h in (10, 11))
        self.assertIn("differ in 'uur'; if that is the hour, give --time 'date,uur'", self.refusal(self.write("a.csv", text)))
        self.check([self.folder / "a.csv", "--time=date,uur"], times="10:00 to 11:00")
        self.check([self.folder / "a.csv", "--filter=uur=11"], values="11.5 to 11.5")
        self.check([self.folder / "a.csv", "--quantity=none"], rows="4: 4 used")

    def test_directions_under_any_of_their_names_stay_on_the_circle(self):
        for name, cells in ("winddirec", (350, 10)), ("DD (deg)", (350, 10)), ("wind_dir", ("NNW", "n")):
            out = self.folder / name
            isofield("run", self.write("a.csv", table(name, *cells)), "--value", name, "--size=8", "--out", out)
            self.assertLessEqual(np.nanmax(np.abs((gdal.Open(str(out / "field-000000.tif")).ReadAsArray() + 180) % 360 - 180)), 22.501, name)


class UnitsAndFlags(Meanings):
    def test_each_measurement_of_an_object_has_its_own_unit_and_flag(self):
        def report(station, check):
            heat, wind = {"unitCode": "wmoUnit:degC", "value": 30, "qualityControl": check}, {"unitCode": "wmoUnit:km_h-1", "value": 36, "qualityControl": "V"}
            return {"station": station, "timestamp": TEN, "lon": 8, "lat": 50, "temperature": heat, "windSpeed": wind}

        path = self.write_json([report("a", "V"), report("b", "X")])
        self.check([path, "--quantity=temperature", "--unit=degF"], rows="2: 1 used, 1 without a value", values="86 to 86 degF")
        self.check([path, "--value=windSpeed.value", "--unit=m/s"], rows="2: 2 used", values="10 to 10 m/s", quantity="windSpeed")

    def test_an_object_of_units_names_the_start_of_a_series(self):
        path = self.write_json({"UNITS": {"air": "%", "air_temp": "Celsius"}, "STATION": [{"lon": 8, "lat": 50, "time": TEN, "air_temp_value_1": {"value": 10}}]})
        self.check([path, "--unit=degF"], values="50 to 50 degF")

    def test_a_columns_own_flag_marks_only_its_cells(self):
        path = self.write("a.csv", table("PM2.5 (ug/m3),PM2.5 Flag,O3", "12,Valid,1", "985,Invalid,2"))
        self.check([path, "--quantity=pm25"], rows="2: 1 used, 1 without a value", values="12 to 12 ug/m3")
        self.check([path, "--quantity=o3"], rows="2: 2 used")
        result = isofield("run", path, "--size=8", '--query=SELECT ST-IDW(loc, "PM2.5 (ug/m3)") > 100 FROM sensors')
        self.assertIn('"passing":0', result.stdout, result.stderr)

    def test_tenths_are_not_taken_for_degrees(self):
        path = self.write("a.csv", f'STATION,DATE,LATITUDE,LONGITUDE,TMAX,TMAX_ATTRIBUTES\na,{TEN},50,8,310,",,S,0700"\nb,{TEN},50,9,560,",X,S"\n')
        self.assertIn("give --scale 0.1 --unit °C", self.refusal(path))
        self.check([path, "--scale=0.1", "--unit=°C"], rows="2: 1 used, 1 without a value", values="31 to 31 °C")

    def test_a_number_with_a_plus_is_a_reading(self):
        self.check([self.write("a.csv", table("visibility", "10+", 7))], values="7 to 10")


class LookAlikes(Meanings):
    def test_bad_air_is_no_bad_reading(self):
        for name in "quality", "pm25_quality":
            self.check([self.write("a.csv", table(f"pm25,{name}", "8,good", "180,bad"))], values="8 to 180")

    def test_degree_days_are_no_direction(self):
        self.assertIn('"peak":', isofield("run", self.write("a.csv", table("dv", 10, 700)), "--above=400", "--size=8").stdout)

    def test_a_flag_in_an_object_of_its_own_is_about_the_row(self):
        reports = [{"lon": 8, "lat": 50, "pm25": {"value": 1}, "pm10": {"value": 2}, "meta": {"valid": valid}} for valid in (True, False)]
        self.check([self.write_json(reports), "--quantity=pm25"], rows="2: 1 used, 1 without a value")

    def test_names_that_a_publisher_uses_otherwise(self):
        text = "station,entity_id,lon,lat,datum,state,tid,date,value,valid\n" + "".join(f"a,b,8,50,WGS84,CA,7,2024-03-2{i},1,{i}\n" for i in (0, 1))
        self.check([self.write("a.csv", text)], rows="2: 1 used, 1 without a value", times="2024-03-21T00:00 to 2024-03-21T00:00")

    def test_sensors_at_one_place_are_no_quantities(self):
        text = "lon,lat,time,name,pm25\n" + "".join(f"8,50,{hour},{name},1\n" for hour in (0, 3600) for name in "AB")
        self.check([self.write("a.csv", text)], rows="4: 4 used")

    def test_a_stations_team_and_offers_are_not_what_it_measures(self):
        stations = self.listed('id,lon,lat,unit,parameter\na,8,50,HQ,"PM10,NO2"\nb,9,50,North,O3\n')
        self.check([self.write("a.csv", f"id,time,value\na,{TEN},1\nb,{TEN},2\n"), stations], rows="2: 2 used", values="1 to 2")


class Layouts(Meanings):
    def test_a_list_beside_the_value_makes_no_rows(self):
        path = self.write_json({"lon": 8, "lat": 50, "time": TEN, "aqi": 177, "forecast": [{"day": f"2024-03-2{i}", "avg": 1} for i in range(3)]})
        self.check([path, "--value=aqi"], rows="1: 1 used", times="10:00 to 10:00")

    def test_a_file_may_list_its_own_stations(self):
        stations = [{"id": name, "location": {"longitude": lon, "latitude": 50}} for name, lon in (("a", 8), ("b", 9))]
        path = self.write_json({"stations": stations, "readings": [{"timestamp": TEN, "data": [{"stationId": name, "value": 1} for name in "ab"]}]})
        self.assertIn("give --stations", self.refusal(path))
        self.check([path, "--stations", path], rows="2: 2 used", extent="8,50,9,50")

    def test_a_position_above_the_header_holds_for_a_column_of_one_id(self):
        self.check([self.write("a.csv", f"# LATITUDE: 50\n# LONGITUDE: 8\nStation_ID,Date_Time,ozone\nAMW,{TEN},3\n")], rows="1: 1 used", extent="8,50,8,50")

    def test_names_of_several_words_do_not_split_a_header_at_its_spaces(self):
        path = self.write("a.csv", "Date de début;Date de fin;no de site;taux\n2024-03-20 09:00;2024-03-20 10:00;a;3\n")
        self.check([path, self.listed(), "--time=Date de fin"], rows="1: 1 used", times="10:00 to 10:00")

    def test_swapped_positions_in_antarctica_get_a_warning(self):
        text = "id,lat,lon,value\n" + "".join(f"{i},-77.{i},39.{i},1\n" for i in range(4))
        self.assertIn("in Antarctica", self.facts(self.write("a.csv", text))["notes"])


class Workbooks(InputCase):
    def test_an_xls_has_whole_times_under_any_format_and_epoch(self):
        for name in "formats.xls", "formats-1904.xls":
            for sheet in "date", "clock", "general":
                facts = self.facts(name, f"--layer={sheet}")
                self.assertEqual([facts[label] for label in ("rows", "times", "values")], ["200: 200 used", "10:30 to 11:30", "-2 to 1234567.9 µg/m³"], (name, sheet))

    def test_an_xls_keeps_texts_that_span_records(self):
        self.check(["formats.xls", "--layer=date", f"--filter=id={'Ж' * 60}99", f"--filter=id={'é' * 60}98"], rows="200: 4 used, 196 filtered out")

    def test_a_damaged_xls_is_refused(self):
        whole = (INPUTS / "formats.xls").read_bytes()
        for broken in whole[: len(whole) // 2], whole[:20_000] + bytes(4096) + whole[24_096:]:
            (self.folder / "a.xls").write_bytes(broken)
            self.assertIn("the workbook is damaged", self.refusal(self.folder / "a.xls", "--layer=date"))

    def test_an_ods_has_a_time_of_day_in_its_own_column(self):
        self.check(["clock-column.ods"], times="10:30 to 11:30")


if __name__ == "__main__":
    unittest.main()
