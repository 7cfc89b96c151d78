"""Holds rasters as their publishers serve them to their right cells. The one argument is the program."""

import ctypes
import os
import unittest

import numpy as np
from inputs import INPUTS, InputCase, isofield, lines_of
from osgeo import gdal

gdal.UseExceptions()
# The file and its options; then its band, times and values, and where it peaks.
CASES = [
    ("kelvin-2t.grib", "image_2T, in °C", "10:00", "9.85 to 39.85 in 24 cells", (9, 50.75)),
    ("kelvin-2t.grib --unit=K", "image_2T, in K", "10:00", "283 to 313 in 24 cells", (9, 50.75)),
    ("members.grib --member=3", "T, in °C", "10:00", "11.85 to 41.85 in 24 cells", (9, 50.75)),
    ("local-table.grib#pm2p5 --unit=ug/m3", "pm2p5, in ug/m3", "03:00", "9.999997 to 89.99915 in 24 cells", (9, 50.75)),
    ("constituents.grib#PM2.5 --unit=ug/m3", "MASSDEN_PM2_5, in ug/m3", "03:00", "10 to 89.99915 in 24 cells", (9, 50.75)),
    ("heat-and-wind.grib#TMP --unit=K", "TMP, in K", "00:00 to 06:00", "283.15 to 313.15 in 24 cells of the first scan", (9, 50.75)),
    ("unpacked-range.nc", "v, in degK", "10:00", "283.15 to 313.15 in 23 cells", (9, 50.75)),
    ("unsigned-range.nc", "v, in ug m-3", "10:00", "10 to 90 in 22 cells", (9, 50.75)),
    ("grouped-axes.h5#precipitation", "precipitation, in mm/hr", "10:00", "10 to 90 in 23 cells", (9, 50.75)),
    ("202403201000_radar.tif", "radar, in dBZ", "10:00", "-32 to 50 in 22 cells", None),
    ("composite.h5", "DBZH, in dBZ", "10:00", "-32 to 50 in 23 cells", (8.125, 49.973)),
    ("composite-two.h5", "DBZH, in dBZ", "10:00", "-32 to 50 in 23 cells", (8.125, 49.973)),
    ("forecast-hours.nc", "pm10_conc, in µg/m3", "12:00", "10 to 90 in 24 cells", (0.15, 51.05)),
    ("missing-value.nc", "v", "2020-01-01T00:00", "1 to 1 in 15 cells", None),
    ("year-one.nc", "v", "2011-03-15T00:00", "1 to 5 in 16 cells", None),
    ("reference-time.nc", "v", "2023-11-17T00:00", "1 to 5 in 16 cells", None),
    ("short-unit.nc", "v", "2020-01-01T00:01", "1 to 5 in 16 cells", None),
    ("sidecar.tif", "sidecar", "none, so the Unix epoch", "0.1 to 0.1 in 15 cells", None),
    ("curvilinear.nc", "rain, in mm", "10:00", "10 to 90 in 41 cells", None),
    ("swath.nc", "no2_column, in umol m-2", "10:00", "10 to 90 in 41 cells", None),
    ("two-versions.nc", "pm25, in ug m-3", "10:00 to 11:00", "10 to 90 in 24 cells of the first scan", (9, 50.75)),
    ("landsat#B5", "LC08_L2SP_044032_T1_SR_B5, in reflectance", "2018-11-08T00:00", "0.399995 to 0.399995 in 16 cells", None),
]


def peaks(*arguments):
    frames = lines_of("frame", isofield("run", *arguments, "--above=0"))
    return [max((each["peak"], each["peak_lon"], each["peak_lat"]) for each in frame["regions"]) for frame in frames]


class Rasters(InputCase):
    def netcdf(self, variables, **attributes):
        """Each variable is its dimensions, its numbers and its attributes."""
        file = gdal.GetDriverByName("netCDF").CreateMultiDimensional(str(self.folder / "made.nc"))
        group, dimensions = file.GetRootGroup(), {}
        for name, (own, numbers, more) in variables.items():
            numbers = np.array(numbers, float)
            for each, size in zip(own.split(), numbers.shape):
                dimensions[each] = dimensions.get(each) or group.CreateDimension(each, None, None, size)
            array = group.CreateMDArray(name, [dimensions[each] for each in own.split()], gdal.ExtendedDataType.Create(gdal.GDT_Float64))
            array.Write(numbers.tobytes())
            for key, value in more.items():
                kind = gdal.ExtendedDataType.CreateString() if isinstance(value, str) else gdal.ExtendedDataType.Create(gdal.GDT_Float64)
                array.CreateAttribute(key, [], kind).Write(value)
        for key, value in attributes.items():
            group.CreateAttribute(key, [], gdal.ExtendedDataType.CreateString()).Write(value)
        return self.folder / "made.nc"

    def test_each_file_gives_its_cells_and_no_library_speaks(self):
        before = sorted(os.listdir(INPUTS))
        for command, band, times, values, peak in CASES:
            with self.subTest(command):
                facts = self.facts(*command.split())
                self.assertEqual((facts["band"], facts["times"], facts["values"]), (band, times, values))
                self.assertTrue(all(line.startswith("isofield: ") for line in facts["notes"].splitlines()), facts["notes"])
                if peak:
                    np.testing.assert_allclose(peaks(*command.split())[0][1:], peak, atol=0.001)
        self.assertEqual(sorted(os.listdir(INPUTS)), before)

    def test_a_rotated_pole_is_turned_back(self):
        np.testing.assert_allclose(peaks("rotated-pole.nc"), [(90, 9.065, 50.096)], atol=0.01)
        np.testing.assert_allclose(peaks("rotated-pole.grib", "--out", self.folder), [(40, 17.122, 50.357)], atol=0.01)

    def test_both_versions_of_an_experiment_count(self):
        self.assertEqual([peak for peak, _, _ in peaks("two-versions.nc")], [90, 91])

    def test_an_ensemble_asks_for_its_member(self):
        self.assertIn("3 members; give --member and one of 1, 2, 3", self.refusal("members.grib"))

    def test_an_image_without_a_time_says_so(self):
        self.assertIn("neither the image nor its name has a time", self.facts("sidecar.tif")["notes"])

    def test_longitude_before_latitude_a_valid_range_and_the_steps_of_a_forecast(self):
        for latitudes in [50, 51], [51, 50]:
            cells = [[[1, 2], [3, 4], [9 + step, 999]] for step in (0, 1)]
            path = self.netcdf(
                {
                    "step": ("step", [6, 12], {"units": "hours", "standard_name": "forecast_period"}),
                    "run": ("", 0, {"units": "hours since 2024-03-20", "standard_name": "forecast_reference_time"}),
                    "lon": ("lon", [7, 8, 9], {"units": "degrees_east"}),
                    "lat": ("lat", latitudes, {"units": "degrees_north"}),
                    "v": ("step lon lat", cells, {"valid_max": 100.0}),
                }
            )
            self.check([path], times="06:00 to 12:00", values="1 to 9 in 5 cells of the first scan")
            self.assertEqual(peaks(path), [(9, 9, latitudes[0]), (10, 9, latitudes[0])])

    def swath(self, west, turn, **more):
        """Cells of 0.1° that are turned by some degrees, each with its own number."""
        row, column = np.mgrid[:20, :30]
        places = complex(west, 10) + 0.1 * (column + 1j * row) * np.exp(1j * np.radians(turn))
        return self.netcdf(
            {
                "lon": ("y x", (places.real + 180) % 360 - 180, {"units": "degrees_east"}),
                "lat": ("y x", places.imag, {"units": "degrees_north"}),
                "v": ("y x", 30 * row + column, {"coordinates": "lon lat", "grid_mapping": "pole"}),
                **more,
            }
        ), places[-1, -1]

    def test_a_swath_keeps_every_cell_in_its_place_even_across_180_degrees(self):
        pole = {"pole": ("", 0, {"grid_mapping_name": "rotated_latitude_longitude", "grid_north_pole_latitude": 39.0, "grid_north_pole_longitude": -162.0})}
        for case, (west, turn, more) in enumerate([(8, 40, {}), (179, 0, {}), (179.5, 25, {}), (8, 10, pole)]):
            path, last = self.swath(west, turn, **more)
            result = isofield("run", path, "--write=field", "--out", self.folder / str(case))
            self.assertEqual(result.returncode, 0, result.stderr)
            cells = gdal.Open(str(self.folder / f"{case}/field-000000.tif")).ReadAsArray()
            self.assertEqual(len(np.unique(cells[~np.isnan(cells)])), 600, case)
            np.testing.assert_allclose(peaks(path)[0], (599, (last.real + 180) % 360 - 180, last.imag), atol=0.07)

    def test_steps_of_time_are_no_levels(self):
        grid = {"lon": ("lon", [7, 8], {"units": "degrees_east"}), "lat": ("lat", [50, 51], {"units": "degrees_north"})}
        cells = np.ones((2, 2, 2))
        for calendar in "standard", "julian":
            steps = {"XTIME": ("Time", [600, 660], {"units": "minutes since 2024-03-20", "calendar": calendar})}
            self.check([self.netcdf(grid | steps | {"v": ("Time lat lon", cells, {"coordinates": "XTIME"})})], times="10:00 to 11:00")
        self.assertIn("no variable gives their times", self.refusal(self.netcdf(grid | {"v": ("Time lat lon", cells, {})})))

    def test_a_gribs_members_runs_and_levels(self):
        self.assertEqual([round(peak) for peak, _, _ in peaks("shuffled-members.grib", "--member=2")], [42, 42])
        self.assertEqual([round(peak) for peak, _, _ in peaks("two-runs.grib")], [40, 41, 41])
        self.assertEqual([round(peak) for peak, _, _ in peaks("levels.grib", "--level=500")], [41])

    def test_counts_of_landsat_and_sentinel_are_scaled(self):
        for name, items, values in (
            ("LC08_CU_002007_20181108_20210504_02_ST_B10_clip.tif", {}, "152.41801 to 152.41801 in 1 cell"),
            ("s2.tif", {"BOA_QUANTIFICATION_VALUE": "10000"}, "0.05 to 0.05 in 1 cell"),
        ):
            image = gdal.GetDriverByName("GTiff").Create(str(self.folder / name), 2, 1, 1, gdal.GDT_UInt16)
            image.SetGeoTransform([8, 1, 0, 50, 0, -1])
            image.SetMetadata(items)
            image.GetRasterBand(1).SetMetadata({"BANDNAME": "B4", "BOA_ADD_OFFSET": "-500"})
            image.WriteArray(np.array([[0, 1000]]))
            del image
            self.check([self.folder / name], values=values)

    def test_a_ragged_series_of_stations_is_a_table(self):
        path = self.netcdf(
            {
                "lon": ("station", [7, 8], {"units": "degrees_east"}),
                "lat": ("station", [50, 51], {"units": "degrees_north"}),
                "size": ("station", [1, 2], {"sample_dimension": "obs"}),
                "time": ("obs", [10, 10, 11], {"units": "hours since 2024-03-20"}),
                "level": ("obs", [1, 2, -5], {"units": "m", "missing_value": -5.0}),
            },
            featureType="timeSeries",
        )
        self.check([path], rows="3: 2 used, 1 without a value", extent="7,50,8,51", values="1 to 2 m")

    def test_a_lone_station_keeps_its_name(self):
        path = self.netcdf(
            {
                "lon": ("", 8, {"units": "degrees_east"}),
                "lat": ("", 50, {"units": "degrees_north"}),
                "time": ("time", [10, 11], {"units": "hours since 2024-03-20"}),
                "level": ("time", [1, 2], {"units": "m"}),
            },
            featureType="timeSeries",
        )
        # GDAL's Python cannot write a string.
        library, file, variable, string = ctypes.CDLL("libnetcdf.so"), ctypes.c_int(), ctypes.c_int(), 12
        statuses = [
            library.nc_open(bytes(path), 1, ctypes.byref(file)),
            library.nc_def_var(file, b"station_name", string, 0, None, ctypes.byref(variable)),
            library.nc_put_var_string(file, variable, ctypes.byref(ctypes.c_char_p(b"Alder Bridge"))),
            library.nc_close(file),
        ]
        self.assertEqual(statuses, [0] * 4)
        self.assertIn("Alder Bridge", isofield("run", path, "--above=1.5", "--alert", "--radius=1km", "--size=8").stdout)

    def test_a_buoys_readings_that_failed_their_checks_are_missing(self):
        path = self.netcdf(
            {
                "lon": ("lon", [8], {"units": "degrees_east"}),
                "lat": ("lat", [50], {"units": "degrees_north"}),
                "time": ("time", [10, 11, 12], {"units": "hours since 2024-03-20"}),
                "level": ("time lat lon", [[[1]], [[2]], [[99]]], {"units": "m", "ancillary_variables": "qc"}),
                "qc": ("time lat lon", [[[1]], [[3]], [[4]]], {"flag_values": "1 3 4", "flag_meanings": "PASS SUSPECT FAIL"}),
            }
        )
        self.check([path], rows="3: 2 used, 1 without a value", extent="8,50,8,50", values="1 to 2 m")

    def test_a_damaged_hdf5_file_gives_one_message(self):
        (self.folder / "cut.h5").write_bytes((INPUTS / "composite.h5").read_bytes()[:3000])
        self.assertRegex(isofield("inspect", self.folder / "cut.h5").stderr, r"\Aisofield: .*\n\Z")

    def test_a_geotiff_has_its_crs_or_is_refused(self):
        isofield("run", "indoor.csv", "--crs=EPSG:8857", "--size=8", "--out", self.folder)
        self.assertEqual(gdal.Open(str(self.folder / "field-000000.tif")).GetSpatialRef().GetAuthorityCode(None), "8857")
        result = isofield("run", "indoor.csv", "--crs=+proj=eqearth +lon_0=8", "--size=8", "--out", self.folder / "own")
        self.assertIn("a GeoTIFF cannot hold this CRS", result.stderr)


if __name__ == "__main__":
    unittest.main()
