"""Reads the tiles as a GIS does, through GDAL's WMS driver, and checks where known features land."""

import numpy as np
from osgeo import gdal, osr
from serving import Case, Server, main, once_there

gdal.UseExceptions()
HALF = 20037508.342789244
WHITE = (255, 255, 255, 255)


def system(name):
    made = osr.SpatialReference()
    made.SetFromUserInput(name)
    made.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return made


def pixels_around(query, zoom, crs, x, y, reach):
    """RGBA by row and column, and a function from a place in the CRS to its column and row there."""
    tiles = gdal.Open(
        f"""<GDAL_WMS>
      <Service name="TMS"><ServerUrl>{query}/tiles/${{z}}/${{x}}/${{y}}.png</ServerUrl></Service>
      <DataWindow>
        <UpperLeftX>{-HALF}</UpperLeftX><UpperLeftY>{HALF}</UpperLeftY>
        <LowerRightX>{HALF}</LowerRightX><LowerRightY>{-HALF}</LowerRightY>
        <TileLevel>{zoom}</TileLevel><TileCountX>1</TileCountX><TileCountY>1</TileCountY><YOrigin>top</YOrigin>
      </DataWindow>
      <Projection>EPSG:3857</Projection><BlockSizeX>256</BlockSizeX><BlockSizeY>256</BlockSizeY><BandsCount>4</BandsCount>
    </GDAL_WMS>"""
    )
    to_mercator = osr.CoordinateTransformation(system(crs), tiles.GetSpatialRef())
    to_pixels = gdal.InvGeoTransform(tiles.GetGeoTransform())

    def place(*point):
        return np.array(gdal.ApplyGeoTransform(to_pixels, *to_mercator.TransformPoint(*point)[:2]))

    corner = np.maximum(place(x, y).astype(int) - reach, 0)
    size = np.minimum(2 * reach, tiles.RasterXSize - corner)
    return np.moveaxis(tiles.ReadAsArray(*corner.tolist(), *size.tolist()), 0, -1), lambda *at: place(*at) - corner


class Tiles(Case):
    def serve(self, crs, west, north, cell):
        """An image of 200 x 200 cells: 0, but for a square of 100 and a hole. Gives the query, and a cell's place."""
        cells = np.zeros((200, 200), "f4")
        cells[40:60, 130:150] = 100
        cells[120:160, 20:60] = np.nan
        image = gdal.GetDriverByName("GTiff").Create(str(self.folder / "a.tif"), 200, 200, 1, gdal.GDT_Float32)
        image.SetGeoTransform((west, cell, 0, north, 0, -cell))
        image.SetSpatialRef(system(crs))
        image.WriteArray(cells)
        del image
        query = Server(self, f"--stream=a={self.folder}/a.tif").add("SELECT PREDICATE(a, value > 50) FROM a")
        once_there(f"{query}/latest.json")
        return query, lambda column, row: (west + column * cell, north - row * cell)

    def test_a_square_lands_where_it_is(self):
        geostationary = "+proj=geos +lon_0=-75 +h=35786023 +sweep=x +ellps=GRS80"
        for crs, west, north, cell, zoom in [
            ("EPSG:32654", 400_000, 4_200_000, 1000, 9),
            ("EPSG:4326", -71.3, -33.0, 0.01, 9),
            ("EPSG:4326", 179.5, 10.0, 0.01, 9),
            (geostationary, -3_300_000, 3_800_000, 2000, 7),
        ]:
            with self.subTest(crs=crs, west=west):
                query, at = self.serve(crs, west, north, cell)
                wrapped = (lambda x, y: ((x + 180) % 360 - 180, y)) if crs == "EPSG:4326" else lambda x, y: (x, y)
                pixels, place = pixels_around(query, zoom, crs, *wrapped(*at(140, 50)), 200)
                rows, columns = np.nonzero((pixels == WHITE).all(axis=-1))
                corners = np.array([place(*wrapped(*at(column, row))) for column in (130, 150) for row in (40, 60)])
                self.assertGreater(np.ptp(corners[:, 0]), 40)
                # The outline is the square's outermost pixels. A sharp corner may hold no pixel's centre.
                np.testing.assert_allclose([columns.min(), rows.min()], corners.min(axis=0), atol=1.5)
                np.testing.assert_allclose([columns.max() + 1, rows.max() + 1], corners.max(axis=0), atol=1.5)

    def test_colours_are_those_of_the_picture_and_no_data_is_hatched(self):
        query, at = self.serve("EPSG:32654", 400_000, 4_200_000, 1000)
        (self.folder / "a.png").write_bytes(once_there(f"{query}/latest.png"))
        picture = np.moveaxis(gdal.Open(str(self.folder / "a.png")).ReadAsArray(), 0, -1)
        pixels, place = pixels_around(query, 8, "EPSG:32654", *at(100, 100), 300)

        def square_at(column, row):
            left, top = place(*at(column, row)).astype(int) - 6
            return pixels[top : top + 12, left : left + 12]

        self.assertNotEqual(list(picture[50, 140]), list(picture[100, 100]))
        for column, row in [(140, 50), (100, 100)]:
            self.assertTrue((square_at(column, row) == picture[row, column]).all())
        self.assertEqual(np.count_nonzero(square_at(40, 140)[..., 3]), 24)
        self.assertEqual(np.count_nonzero(square_at(-20, 100)[..., 3]), 0)

    def test_a_region_smaller_than_a_pixel_still_shows(self):
        query, at = self.serve("EPSG:32654", 400_000, 4_200_000, 10)
        for zoom in 0, 3:
            pixels, place = pixels_around(query, zoom, "EPSG:32654", *at(140, 50), 20)
            rows, columns = np.nonzero(pixels[..., 3])
            np.testing.assert_allclose([*(columns + 0.5), *(rows + 0.5)], place(*at(140, 50)), atol=0.55)


main()
