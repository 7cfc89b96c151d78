// Follows one query: its frames on the map, and its alerts beside it.

import {Refusal, get, listen} from './api.js';
import {$, showAlerts, showFindings, showHeadline, showLegend, showText} from './view.js';

const mostCleared = 100;

export class Watch {
  /** `gone` is called if the server no longer has the query. With `raisesAlerts`, its alerts start again with a replay. */
  constructor(map, id, {raisesAlerts, fits, gone}) {
    Object.assign(this, {map, id, raisesAlerts, fits, gone, open: [], cleared: [], over: new AbortController()});
    this.goTo = (lon, lat) => map.goTo(lon, lat);
    map.clearFrame();
    showHeadline({state: 'waiting', live: true});
    showLegend(null);
    showFindings({layers: []}, null);
    this.showAlerts();
    $('layer').replaceChildren();
    $('results').hidden = false;
    listen(
      id,
      this.over.signal,
      (event) => this.take(event),
      (error) => {
        this.deafness = `Alerts do not arrive: ${error.message}.`;
        this.refresh();
      },
    );
    // Silence sends no event, and the data grows older meanwhile.
    this.timer = setInterval(() => this.refresh(), 2000);
    this.refresh();
  }

  stop() {
    this.over.abort();
    clearInterval(this.timer);
  }

  showAlerts() {
    showAlerts(this.open, this.cleared, this.isWatched, this.goTo);
  }

  take(event) {
    if (event.type === 'alert') {
      if (event.state === 'cleared') this.cleared = [...this.cleared, event].slice(-mostCleared);
    } else if (event.type === 'open' || event.type === 'skipped' || (event.type === 'restart' && this.raisesAlerts)) {
      this.cleared = [];
      this.deafness = '';
    } else {
      this.warning = event.type === 'warning' ? event.message : '';
    }
    this.refresh();
  }

  /** A page that is slower than the frames leaves some out. */
  async refresh() {
    this.isDue = true;
    if (this.isBusy) return;
    for (this.isBusy = true; this.isDue && !this.over.signal.aborted;) {
      this.isDue = false;
      await this.update().catch((error) => {
        if (this.over.signal.aborted) return;
        this.doubt(
          error.status
            ? `The map is not current: ${error.message}.`
            : 'The server does not answer, so the map is not current.',
        );
        if (error.status === 404) this.gone();
      });
    }
    this.isBusy = false;
  }

  doubt(reason, remark = '') {
    $('map').classList.toggle('doubtful', Boolean(reason));
    showText('banner', reason || remark);
  }

  async update() {
    const signal = AbortSignal.any([this.over.signal, AbortSignal.timeout(15000)]);
    const status = await get(`queries/${this.id}?preview=true`, {signal});
    const {alerts} = await get(`queries/${this.id}/alerts`, {signal});
    const health = status.live ? await get('healthz', {signal}).catch((error) => error.report ?? {}) : {};
    signal.throwIfAborted();
    Object.assign(this, {open: alerts, isWatched: status.alerts});
    this.showAlerts();
    const layer = this.pickLayer(status.layers.filter((each) => each.grid));
    if (layer?.extent && (this.fits || !(this.shown || this.map.shows(layer.extent)))) this.map.fit(layer.extent);
    this.fits &&= !layer;
    if (!layer) this.map.clearFrame();
    else await this.showFrame(layer.tag, status.stale);
    this.over.signal.throwIfAborted();
    showHeadline(status, layer ?? status.layers[0]);
    this.map.ringSmallRegions(layer?.frame.regions ?? []);
    showLegend(layer);
    showFindings(status, layer, this.goTo);
    const silent = health.stale?.length ? `No readings come from ${health.stale.join(', ')}.` : '';
    const beyond = layer?.frame.off_grid
      ? `Readings that lie beyond the map: ${layer.frame.off_grid.toLocaleString('en')}.`
      : '';
    this.doubt(
      status.error ? `The query has failed: ${status.error}.` : status.stale ? `The map is not current. ${silent}` : '',
      this.deafness || silent || this.warning || beyond,
    );
  }

  async showFrame(tag, isStale) {
    const wanted = `${tag} ${isStale}`;
    const pathOf = (z, x, y) => `queries/${this.id}/tiles/${z}/${x}/${y}.png?tag=${tag}&stamp=false`;
    if (wanted !== this.shown && !(await this.map.showFrame(pathOf, () => !this.over.signal.aborted)))
      throw new Refusal(410, {error: 'the tiles of the newest frame could not be fetched in time'});
    this.shown = wanted;
  }

  pickLayer(layers) {
    const choice = $('layer');
    for (const {name} of layers.filter((layer) => ![...choice.options].some((option) => option.value === layer.name)))
      choice.add(new Option(name, name));
    $('layerChoice').hidden = layers.length < 2;
    const name = choice.selectedIndex > 0 ? `?name=${encodeURIComponent(choice.value)}` : '';
    $('tiles').value = `${new URL(`queries/${this.id}/tiles/`, location.href)}{z}/{x}/{y}.png${name}`;
    return layers.find((layer) => layer.name === choice.value);
  }

  /** A tile of the frame that is shown has failed, so it is fetched anew. */
  forgetFrame() {
    this.shown = 'partly';
  }
}
