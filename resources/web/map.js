// The map: Natural Earth, one frame's tiles between its land and its lines, and a box to drag.

import {call, get} from './api.js';
import {element} from './view.js';

const latLngs = (lines) => lines.map((line) => line.map(([lon, lat]) => [lat, lon]));

const FrameTiles = L.GridLayer.extend({
  createTile({z, x, y}, done) {
    const canvas = Object.assign(document.createElement('canvas'), {width: 256, height: 256});
    call(this.options.pathOf(z, x, y), {signal: AbortSignal.timeout(15000)})
      .then((reply) => reply.blob())
      .then(createImageBitmap)
      .then((picture) => canvas.getContext('2d').drawImage(picture, 0, 0))
      .then(
        () => done(null, canvas),
        (error) => done(error, canvas),
      );
    return canvas;
  },
});

export class HazardMap {
  /** `lostTile` is called when a tile of the frame that is shown cannot be had. */
  constructor(container, lostTile) {
    this.map = L.map(container, {minZoom: 2, maxZoom: 20, zoomControl: false, boxZoom: false, fadeAnimation: false});
    this.lostTile = lostTile;
    this.map.setView([25, 10], 2).attributionControl.setPrefix('Leaflet · Natural Earth');
    L.control.zoom({position: 'topright'}).addTo(this.map);
    L.control.scale({position: 'bottomright', imperial: false}).addTo(this.map);
    for (const [name, zIndex] of [
      ['land', 210],
      ['frame', 220],
      ['lines', 230],
    ])
      this.map.createPane(name).style.zIndex = zIndex;
    this.land = L.canvas({pane: 'land', padding: 0.3});
    this.lines = L.canvas({pane: 'lines', padding: 0.3});
    this.basemap = L.layerGroup().addTo(this.map);
    this.rings = L.layerGroup().addTo(this.map);
    this.regions = [];
    this.map.on('moveend', () => this.loadBasemap()).on('zoomend', () => this.ringSmallRegions(this.regions));
    new ResizeObserver(() => this.map.invalidateSize({pan: false})).observe(container);
    container.addEventListener('pointerdown', (event) => this.dragged && this.drag(event));
  }

  fit([west, south, east, north]) {
    this.map.fitBounds(
      [
        [south, west],
        [north, east],
      ],
      {padding: [16, 16], animate: false},
    );
  }

  shows([west, south, east, north]) {
    return this.map.getBounds().intersects([
      [south, west],
      [north, east],
    ]);
  }

  /** On the turn of the globe that is in view. */
  nearest(lon, lat) {
    return [lat, lon + 360 * Math.round((this.map.getCenter().lng - lon) / 360)];
  }

  goTo(lon, lat) {
    this.map.panTo(this.nearest(lon, lat));
  }

  async loadBasemap() {
    this.loading?.abort();
    this.loading = new AbortController();
    const view = this.map.getBounds().pad(0.3),
      within = (degrees, most) => Math.max(-most, Math.min(most, degrees));
    const box = [
      within(view.getWest(), 540),
      within(view.getSouth(), 86),
      within(view.getEast(), 540),
      within(view.getNorth(), 86),
    ];
    const parts = await get(`basemap?box=${box}`, {signal: this.loading.signal}).catch(() => null);
    if (!parts) return;
    const stroke = (lines, color, weight, opacity) =>
      L.polyline(latLngs(lines), {renderer: this.lines, interactive: false, color, weight, opacity}).addTo(
        this.basemap,
      );
    this.basemap.clearLayers();
    if (parts.land.length > 0)
      L.polygon(latLngs(parts.land), {
        renderer: this.land,
        interactive: false,
        stroke: false,
        fillColor: '#21262e',
        fillOpacity: 1,
      }).addTo(this.basemap);
    stroke(parts.provinces, '#a8b6c8', 1, 0.22);
    stroke(parts.countries, '#a8b6c8', 1, 0.5);
    stroke(parts.coast, '#0a0d13', 3, 0.35);
    stroke(parts.coast, '#a8b6c8', 1, 0.8);
    const taken = [];
    for (const {
      name,
      at: [lon, lat],
    } of parts.towns) {
      const point = this.map.latLngToContainerPoint([lat, lon]);
      const room = L.bounds(point.subtract([16, 20]), point.add([7 * name.length + 24, 20]));
      if (taken.some((other) => other.intersects(room))) continue;
      taken.push(room);
      const icon = L.divIcon({html: element('span', '', name), className: 'town', iconSize: null, iconAnchor: [2, 7]});
      L.marker([lat, lon], {icon, interactive: false, keyboard: false}).addTo(this.basemap);
    }
  }

  /** Shows all tiles of a frame at once, so that the map never mixes two. Resolves to false if some cannot be had. */
  async showFrame(pathOf, isWanted) {
    const tiles = new FrameTiles({pane: 'frame', opacity: 0, maxZoom: 20, updateWhenZooming: false, pathOf});
    let isWhole = true;
    tiles.on('tileerror', () => {
      isWhole = false;
      if (tiles === this.tiles) this.lostTile();
    });
    await new Promise((resolve) => {
      tiles.once('load', resolve).addTo(this.map);
      if (!tiles.isLoading()) resolve();
    });
    if (!isWhole || !isWanted()) {
      tiles.remove();
      return false;
    }
    this.clearFrame();
    this.tiles = tiles.setOpacity(1);
    return true;
  }

  clearFrame() {
    this.tiles?.remove();
    this.tiles = null;
    this.ringSmallRegions([]);
  }

  /** A fire can be a single pixel. Among very many regions, rings would hide the map. */
  ringSmallRegions(regions) {
    const mostRings = 20,
      fewestPixels = 60;
    this.regions = regions;
    this.rings.clearLayers();
    for (const region of regions.length <= mostRings ? regions : []) {
      const pixelKm =
        (40075 / this.map.options.crs.scale(this.map.getZoom())) * Math.cos((region.peak_lat * Math.PI) / 180);
      if (region.area_km2 < fewestPixels * pixelKm ** 2)
        L.circleMarker(this.nearest(region.peak_lon, region.peak_lat), {
          pane: 'frame',
          radius: 9,
          color: '#ff9d94',
          weight: 1.5,
          fill: false,
          interactive: false,
        }).addTo(this.rings);
    }
  }

  /** The next drag draws a box in place of panning, and `dragged` gets it. Null calls that off. */
  awaitDrag(dragged) {
    this.dragged = dragged;
    this.map.getContainer().classList.toggle('dragging', Boolean(dragged));
    this.map.dragging[dragged ? 'disable' : 'enable']();
  }

  drag(down) {
    const from = this.map.mouseEventToLatLng(down),
      over = new AbortController(),
      {signal} = over;
    const boundsTo = (event) => L.latLngBounds(from, this.map.mouseEventToLatLng(event));
    const draft = L.rectangle(boundsTo(down), {
      color: '#5ea8ff',
      weight: 1.5,
      fillOpacity: 0.1,
      interactive: false,
    }).addTo(this.map);
    signal.addEventListener('abort', () => draft.remove());
    addEventListener('pointermove', (event) => draft.setBounds(boundsTo(event)), {signal});
    addEventListener('pointercancel', () => over.abort(), {signal});
    addEventListener(
      'pointerup',
      (up) => {
        over.abort();
        if (Math.min(Math.abs(up.clientX - down.clientX), Math.abs(up.clientY - down.clientY)) < 4) return;
        const box = boundsTo(up),
          turns = 360 * Math.floor((box.getWest() + 180) / 360);
        const decimals = Math.ceil(this.map.getZoom() * 0.3) + 1;
        const sides = [box.getWest() - turns, box.getSouth(), Math.min(box.getEast() - turns, 360), box.getNorth()];
        this.dragged?.(sides.map((degrees) => Number(degrees.toFixed(decimals))));
      },
      {signal},
    );
  }
}
