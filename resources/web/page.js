// Puts the page together: the watch fetches what the visitor asks for, and each part shows its share of that.

import {AlertActions} from './actions.js';
import {linkTo, readAddress, writeAddress} from './address.js';
import {setToken, statusOf} from './api.js';
import {Controls} from './controls.js';
import {$, input, onClick, phone, setText, showText} from './dom.js';
import {doubtAbout, remarkOn, showAge, showHeadline} from './headline.js';
import {showLegend} from './legend.js';
import {Lists, choiceOfPlace} from './lists.js';
import {HazardMap} from './map.js';
import {ProbeCard} from './probe.js';
import {SharePanel} from './share.js';
import {signIn} from './sign_in.js';
import {Tabs} from './tabs.js';
import {Timeline} from './timeline.js';
import {Watch} from './watch.js';
import {joined, problemText} from './wording.js';

/** @typedef {import('./lists.js').Choice} Choice */

/** @type {Choice | null} */
let choice = null;
/** @type {Element | null} What had the focus when the choice was made. */
let chooser = null;
/** The map has been put somewhere, by the address or to fit a frame. */
let hasView = false;
/** The query whose extent the map has been checked against. */
let placedFor = '';
/**
 * The wish of a link that gave a view. That view holds, though a frame of the query before may still arrive.
 * @type {unknown}
 */
let linkedWish = null;
let notice = {text: '', until: 0};
/** Enter was pressed in the search before its results had come. */
let awaitsSearch = false;

/** @type {Watch} */
const watch = new Watch({connected, prepare, changed: show, refused, signIn, interests});
const map = new HazardMap($('map'), {picked: (at) => choose({at}, false), moved: show});
const tabs = new Tabs(() => (phone.matches && choice ? choose(null) : watch.refresh()));
const lists = new Lists(choose);
const probe = new ProbeCard();
const actions = new AlertActions(() => watch.refresh());
const controls = new Controls(watch, map);
const timeline = new Timeline(watch);
const share = new SharePanel((time) => linkTo({...address(), time}));

/** @returns {import('./address.js').Address} */
function address() {
  return {wish: watch.wish, time: watch.time, view: hasView ? map.view : null, at: choice?.at ?? null};
}

/** @returns {ReturnType<import('./watch.js').Viewer['interests']>} */
function interests() {
  return {
    at: choice?.at?.join(),
    placeSearch: input('placeSearch').value.trim(),
    stationSearch: tabs.current === 'stations' ? input('stationSearch').value.trim() : null,
  };
}

/** @param {string} text Stays over the map for a while. */
function tell(text) {
  notice = {text, until: performance.now() + 12000};
}

/** @param {import('./types.js').Site} site */
function connected(site) {
  if (!hasView && site.viewpoint) map.showViewpoint(site.viewpoint);
  else if (!hasView && site.extent) map.fit(site.extent);
  hasView ||= Boolean(site.viewpoint);
  map.basemap.configure(site);
  $('session').hidden = site.access === 'open';
  setText($('role'), site.access === 'reader' ? 'Your token only reads.' : 'Your token is an operator’s.');
}

/** @param {unknown} error */
function refused(error) {
  if (statusOf(error) === 410) return tell('The readings of that time are no longer kept, so this is a later map.');
  controls.showRefusal(error);
  if (tabs.current !== 'map') tell(`The map is not the one that was asked for. ${problemText(error)}`);
}

/** @param {import('./types.js').Situation} situation */
function prepare(situation) {
  const {layer, status} = situation;
  if (layer?.extent && placedFor !== status.id) {
    if (!watch.situation?.layer) {
      // The legend and the timeline take their room first.
      showLegend(layer);
      timeline.show(situation);
    }
    if (!hasView || (placedFor && watch.wish !== linkedWish && !map.shows(layer.extent))) map.fit(layer.extent);
    [hasView, placedFor] = [true, status.id];
  }
  return map.prepare(situation);
}

function outageText() {
  const status = statusOf(watch.failure);
  if (!watch.failure || status === 401) return '';
  if (status === 503) return 'The server is starting, and waits for its first readings.';
  if (!watch.situation) return problemText(watch.failure);
  return status
    ? `The map is not current. ${problemText(watch.failure)}`
    : 'The server does not answer, so the map is not current.';
}

function show() {
  const {site, situation} = watch;
  const doubt = outageText() || (situation ? doubtAbout(situation) : '');
  const remark = doubt || (situation ? remarkOn(situation) : '');
  showText('banner', joined([remark, performance.now() < notice.until && notice.text], ' '));
  document.body.classList.toggle('doubtful', Boolean(doubt || watch.failure));
  if (!site || !situation) return;
  writeAddress(address());
  document.body.classList.toggle('probing', choice !== null);
  showHeadline(situation, Boolean(watch.failure));
  showLegend(situation.layer);
  timeline.show(situation);
  lists.show(situation, choice?.key);
  probe.show(choice, situation);
  actions.show(probe.alert(), site.access, situation.isPaused);
  controls.show(site, situation);
  share.show(situation);
  map.showMark(choice?.at);
  map.showStations(situation.stations?.stations);
  map.ringSmallRegions(situation.layer?.frame.regions ?? []);
  if (awaitsSearch && situation.found?.search === interests().placeSearch) {
    awaitsSearch = false;
    if (situation.found.places.length > 0) choose(choiceOfPlace(situation.found.places[0]));
  }
}

/** @param {Choice | null} chosen */
function choose(chosen, zooms = true) {
  const hadFocus = $('probe').contains(document.activeElement);
  if (chosen && !hadFocus) chooser = document.activeElement;
  choice = chosen;
  watch.forgetValue();
  if (chosen?.at && zooms) map.zoomTo(chosen.at, watch.situation?.layer?.extent, chosen.extent);
  // On a phone the card takes the list's place.
  if (chosen && phone.matches) $('probe').focus();
  if (!chosen && hadFocus && chooser instanceof HTMLElement) chooser.focus();
}

/** A position is written as people and other maps write it, with the latitude first. */
function search() {
  const [, lat, lon] = (/^(-?[\d.]+)[ ,]+(-?[\d.]+)$/.exec(interests().placeSearch) ?? []).map(Number);
  if (Math.abs(lat) <= 90 && Math.abs(lon) <= 180) return choose({at: [lon, lat]});
  awaitsSearch = Boolean(interests().placeSearch);
  watch.refresh();
}

function followAddress() {
  const {wish, time, view, at, faults} = readAddress();
  if (faults.length > 0) tell(`The link’s ${faults.join(' and ')} cannot be read, and the map is without.`);
  Object.assign(watch, {wish, time, steps: 0, playsOn: false});
  choice = at && {at};
  hasView = Boolean(view);
  linkedWish = view ? wish : null;
  placedFor = '';
  if (view) map.setView(view);
  watch.forgetValue();
}

onClick('alertCount', () => tabs.open('alerts'));
onClick('worst', () => watch.situation?.places && choose(choiceOfPlace(watch.situation.places.places[0])));
onClick('closeProbe', () => choose(null));
onClick('signOut', () => {
  setToken('');
  watch.refresh();
});
$('probe').addEventListener('keydown', (event) => event.key === 'Escape' && choose(null));
for (const id of ['placeSearch', 'stationSearch']) $(id).addEventListener('input', () => watch.refresh());
$('placeSearch').addEventListener('keydown', (event) => event.key === 'Enter' && search());
// No form is ever sent, also if it is submitted twice.
addEventListener('submit', (event) => event.preventDefault());
addEventListener('hashchange', followAddress);
setInterval(() => watch.situation && showAge(watch.situation), 500);

followAddress();
watch.run();
