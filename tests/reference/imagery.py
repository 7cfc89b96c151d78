#!/usr/bin/python3
"""Holds isofield's imagery to NumPy, gdalwarp and known values: imagery.py PROGRAM DATA_FOLDER made|real."""

import csv
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from osgeo import gdal, osr

gdal.UseExceptions()
PROGRAM, DATA, KIND = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
SKIPPED = 77


def only(folder, part):
    return next((DATA / folder).glob(f"*{part}*"))


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_program(self, *arguments, status=0):
        """Returns the frame lines. The files are in self.out."""
        self.out = Path(tempfile.mkdtemp(dir=self.folder))
        run = subprocess.run([PROGRAM, "run", f"--out={self.out}", *map(str, arguments)], capture_output=True, text=True)
        self.assertEqual(run.returncode, status, run.stderr)
        self.assertTrue(status or all(line.startswith("isofield: ") for line in run.stderr.splitlines()), run.stderr)
        self.messages = run.stderr
        return [json.loads(line) for line in run.stdout.splitlines()][:-1]

    def ask(self, query, *options, **streams):
        return self.run_program(f"--query={query}", *options, *(f"--stream={name}={path}" for name, path in streams.items()))

    def field(self, number=0):
        return gdal.Open(str(self.out / f"field-{number:06}.tif"))

    def warped_like(self, ours, source, method):
        west, cell, _, north, _, _ = ours.GetGeoTransform()
        bounds = (west, north - cell * ours.RasterYSize, west + cell * ours.RasterXSize, north)
        options = f"-of MEM -et 0 -wo XSCALE=1 -wo YSCALE=1 -wo SOURCE_EXTRA=9999 -ot Float32 -dstnodata nan -r {method}".split()
        options += ["-t_srs", ours.GetProjection(), "-te", *map(repr, bounds), "-tr", repr(cell), repr(cell)]
        return gdal.Warp("", str(source), options=options).ReadAsArray()

    def check_positions(self, model, crs, cell):
        """Re-projects each cell's own column and row, so that a difference of values is one of position."""
        rows, columns = np.indices((model.RasterYSize, model.RasterXSize), dtype=np.float32)
        for method in ("nearest", "bilinear", "cubic"):
            errors = []
            for ramp in (columns, rows):
                source = write(self.folder / "ramp.tif", ramp, model.GetGeoTransform(), model.GetProjection())
                self.ask(f"SELECT REPROJECT(g, '{crs}', {cell}, '{method}') FROM g", g=source)
                ours, theirs = self.field().ReadAsArray(), self.warped_like(self.field(), source, method.replace("nearest", "near"))
                self.assertGreater(np.isfinite(ours).mean(), 0.4)
                self.assertLess((np.isnan(ours) != np.isnan(theirs)).mean(), 0.001)
                errors.append(ours - theirs)
            error = np.hypot(*errors)
            if method == "nearest":  # only a centre within 1/8 of an edge may fall into the next cell
                self.assertLess(np.nanmax(error), 1.5)
                self.assertLess((error > 0).mean(), 0.125)
            else:
                self.assertLess(np.nanmax(error), 0.125)


def write(path, cells, transform, wkt):
    image = gdal.GetDriverByName("GTiff").Create(str(path), cells.shape[1], cells.shape[0], 1, gdal.GDT_Float32)
    image.SetGeoTransform(transform)
    image.SetProjection(wkt)
    image.GetRasterBand(1).SetNoDataValue(np.nan)
    image.GetRasterBand(1).WriteArray(cells)
    return path


def wkt_of(text):
    system = osr.SpatialReference()
    system.SetFromUserInput(text)
    return system.ExportToWkt()


class Made(Case):
    GEOS = wkt_of("+proj=geos +lon_0=-137 +h=35786023 +sweep=x +ellps=GRS80")

    def test_positions_off_the_disk_and_across_180(self):
        disk = write(self.folder / "disk.tif", np.zeros((300, 500)), (-5.2e6, 16e3, 0, 5e6, 0, -16e3), self.GEOS)
        self.check_positions(gdal.Open(str(disk)), "EPSG:4326", 0.2)

    def test_values_beside_holes(self):
        cells = np.random.default_rng(1).uniform(0, 100, (80, 90))
        cells[cells < 3] = np.nan
        source = write(self.folder / "a.tif", cells, (500010, 30, 0, 4300020, 0, -30), wkt_of("EPSG:32610"))
        for method in ("bilinear", "cubic"):
            self.ask(f"SELECT REPROJECT(g, 'EPSG:32611', 25, '{method}') FROM g", g=source)
            np.testing.assert_allclose(self.field().ReadAsArray(), self.warped_like(self.field(), source, method), atol=0.05)

    def test_colours_are_three_bands(self):
        cells = np.array([[0, 0.2, 1, np.nan]])
        self.ask("SELECT RGB(g, 1 - g, 2) FROM g", g=write(self.folder / "a.tif", cells, (10, 1, 0, 50, 0, -2), wkt_of("EPSG:4326")))
        np.testing.assert_allclose(self.field().ReadAsArray(), [cells, 1 - cells, cells * 0 + 1], atol=1e-6)
        self.assertEqual(self.field().GetGeoTransform(), (10, 1, 0, 50, 0, -2))

    def test_abi_radiances_are_calibrated(self):
        for band, scalars, formula in (
            (2, {"kappa0": 0.002, "planck_fk1": -999}, lambda radiance: 0.002 * radiance),
            (14, {"kappa0": -999, "planck_fk1": 8510.22, "planck_fk2": 1286.27, "planck_bc1": 0.22516, "planck_bc2": 0.9992},
             lambda radiance: (1286.27 / np.log(8510.22 / radiance + 1) - 0.22516) / 0.9992 if radiance > 0 else np.nan),
        ):
            path = self.folder / f"{band}.nc"
            image = gdal.GetDriverByName("MEM").Create("", 4, 2, 1, gdal.GDT_Int16)
            image.SetGeoTransform((0, 2004, 0, 4e6, 0, -2004))
            image.SetProjection(self.GEOS)
            image.SetMetadata({"NC_GLOBAL#title": "ABI L1b Radiances", "NC_GLOBAL#time_coverage_start": "2020-01-02T03:04:05.6Z"})
            counts = image.GetRasterBand(1)
            counts.WriteArray(np.array([[0, 4, 200, 4095]] * 2))
            counts.SetMetadata({"NETCDF_VARNAME": "Rad"})
            counts.SetScale(0.5), counts.SetOffset(-2), counts.SetNoDataValue(4095)
            gdal.GetDriverByName("netCDF").CreateCopy(str(path), image, options=["FORMAT=NC4"])
            root = gdal.OpenEx(str(path), gdal.OF_MULTIDIM_RASTER | gdal.OF_UPDATE).GetRootGroup()
            for name, value in {"band_id": band, **scalars}.items():
                root.CreateMDArray(name, [], gdal.ExtendedDataType.Create(gdal.GDT_Float64)).Write(np.float64(value).tobytes())
            del root
            (frame,) = self.run_program(path)
            self.assertEqual((frame["name"], frame["end"]), (f"C{band:02}", "2020-01-02T03:04:05.6Z"))
            np.testing.assert_allclose(self.field().ReadAsArray()[0], [formula(-2), formula(0), formula(98), np.nan], rtol=1e-6)

    def test_grib_messages_are_scans(self):
        source = write(self.folder / "a.tif", np.arange(12.0).reshape(3, 4), (10, 1, 0, 50, 0, -1), wkt_of("EPSG:4326"))
        path = self.folder / "a.grib2"
        for hour in (7, 6):
            gdal.Translate(str(self.folder / "one.grib2"), str(source), format="GRIB", creationOptions=[f"IDS=REF_TIME=2021-02-03T0{hour}:00:00Z"])
            with path.open("ab") as file:
                file.write((self.folder / "one.grib2").read_bytes())
        self.assertEqual([frame["end"] for frame in self.run_program(path)], ["2021-02-03T06:00:00Z", "2021-02-03T07:00:00Z"])


class Real(Case):
    def test_kincade_probes(self):
        with (DATA / "kincade-fire/probes.csv").open() as file:
            probes = list(csv.DictReader(file))
        self.assertGreater(len(probes), 12)
        for name in {probe["file"] for probe in probes}:
            self.run_program(DATA / "kincade-fire" / name, "--write=field")
            image = self.field()
            to_lon_lat = osr.CoordinateTransformation(image.GetSpatialRef(), osr.SpatialReference(wkt_of("OGC:CRS84")))
            for probe in (probe for probe in probes if probe["file"] == name):
                row, column = int(probe["row"]), int(probe["col"])
                np.testing.assert_allclose(image.ReadAsArray()[row, column], float(probe["value"]), rtol=2e-6, atol=1e-6)
                place = to_lon_lat.TransformPoint(*gdal.ApplyGeoTransform(image.GetGeoTransform(), column + 0.5, row + 0.5))
                np.testing.assert_allclose(place[:2], [float(probe["lon"]), float(probe["lat"])], atol=2e-5, rtol=0)

    def test_the_kincade_fire_is_one_region(self):
        for threshold, count in ((15, 703), (50, 8), (70, 1)):
            (frame,) = self.run_program(DATA / "kincade-fire", "--query=SELECT C07 - C14 FROM C07, C14", f"--above={threshold}")
            self.assertEqual(len(frame["regions"]), count)
        regions = gdal.OpenEx(str(self.out / "regions-000000.geojson"))
        regions.GetLayer().SetSpatialFilterRect(-122.693, 38.712, -122.6929, 38.7121)
        self.assertEqual(regions.GetLayer().GetFeatureCount(), 1)

    def test_ndvi_equals_numpys(self):
        red, nir = (gdal.Open(str(only("landsat5", band))).ReadAsArray().astype(np.float32) for band in ("B3", "B4"))
        self.ask("SELECT NDVI(nir, red) FROM nir, red", red=only("landsat5", "B3"), nir=only("landsat5", "B4"))
        np.testing.assert_array_equal(self.field().ReadAsArray(), (nir - red) / (nir + red))

    def test_night_bands_align_and_never_give_infinity(self):
        bands = []
        for band in ("C02", "C03"):
            self.run_program(only("night-bands", band), "--write=field")
            bands.append(self.field().ReadAsArray())
        red, nir = bands[0], bands[1].repeat(2, 0).repeat(2, 1)
        self.run_program(DATA / "night-bands", "--query=SELECT NDVI(C03, C02) FROM C02, C03", "--write=field")
        with np.errstate(all="ignore"):
            wanted = (nir - red) / (nir + red)
        np.testing.assert_array_equal(self.field().ReadAsArray(), np.where(np.isfinite(wanted), wanted, np.nan))

    def test_positions_agree_with_gdalwarp(self):
        self.check_positions(gdal.Open(f'NETCDF:"{only("kincade-fire", "C07")}":Rad'), "EPSG:32610", 2000)
        self.check_positions(gdal.Open(f'NETCDF:"{only("kincade-fire", "FDCC")}":Mask'), "EPSG:4326", 0.1)

    def test_the_papers_query_is_the_same_without_the_optimiser(self):
        query = ("SELECT RESTRICT(REPROJECT(SQRT(1 + (C03 - C01) / (C01 + C03)), 'EPSG:32610', 1000, 'bilinear'), "
                 "BOX(480000, 4240000, 570000, 4330000, 'EPSG:32610')) FROM C01, C03")
        files = []
        for options in ([], ["--no-optimize"]):
            self.run_program(DATA / "kincade-fire", f"--query={query}", *options)
            files.append((self.out / "field-000000.tif").read_bytes())
        self.assertEqual(np.isfinite(self.field().ReadAsArray()).sum(), 90 * 90)
        self.assertEqual(*files)

    def test_smoke_is_six_scans_in_its_own_units(self):
        frames = self.run_program(DATA / "camp-fire-smoke", "--above=1", "--write=field")
        self.assertEqual([frame["end"][11:16] for frame in frames], ["22:32", "22:37", "22:42", "22:47", "22:52", "22:57"])
        name = f'NETCDF:"{only("camp-fire-smoke", "s20183192232")}":AOD'
        counts = gdal.OpenEx(name, open_options=["HONOUR_VALID_RANGE=false"]).ReadAsArray()
        self.assertGreater((self.field().ReadAsArray() > 4.9999).sum(), 20000)
        np.testing.assert_allclose(self.field().ReadAsArray(), np.where(counts == 65535, np.nan, counts * 7.706e-5 - 0.05), atol=1e-6)

    def test_flexpart_has_times_and_levels(self):
        path = only("flexpart", ".nc")
        frames = self.run_program(f"{path}#spec001_mr", "--level=1000", "--write=field")
        self.assertEqual((len(frames), frames[0]["end"]), (16, "2020-03-17T03:00:00Z"))
        np.testing.assert_array_equal(self.field(15).ReadAsArray(), gdal.Open(f'NETCDF:"{path}":spec001_mr').ReadAsArray()[61])
        self.run_program(f"{path}#cs137", status=2)
        self.assertIn("spec001_mr, WD_spec001, DD_spec001", self.messages)

    def test_radar_has_an_undeclared_missing_value(self):
        query = "--query=SELECT REDUCE(image, 10) < 0 FROM image"
        self.assertEqual([frame["cells"]["passing"] for frame in self.run_program(DATA / "radar", query, "--missing=-3")], [0, 0])
        self.assertGreater(self.run_program(DATA / "radar", query, "--frames=1")[0]["cells"]["passing"], 1000)

    def test_an_undecodable_file_is_named(self):
        self.run_program(only("unsupported", ".bin"), status=1)
        self.assertIn("grib2.bin: cannot be decoded", self.messages)


if __name__ == "__main__":
    if KIND == "real" and not DATA.exists():
        print(f"skipped: {DATA} is absent")
        sys.exit(SKIPPED)
    unittest.main(argv=[sys.argv[0], KIND.title()])
