// The controls: they write a query, and the page watches what the server makes of it.

import {call, get, pause, setToken} from './api.js';
import {HazardMap} from './map.js';
import {$, showText} from './view.js';
import {Watch} from './watch.js';

const map = new HazardMap($('map'), () => watch?.forgetFrame());
/** For each option of the list: {query}, and its `id` if it runs already. */
const choices = new Map();
let watch = null;
let ownId = null;
let region = null;
let latestRun = 0;

const chosen = () => choices.get($('product').selectedOptions[0]);

/** The parts of a query of one column and no WITH, which the threshold and the region can be wrapped round. */
function partsOf(query) {
  const [, expression, name, rest] = /^\s*SELECT\s+(.*?)(\s+AS\s+(?:\w+|"[^"]*"))?\s+(FROM\s.*)$/is.exec(query) ?? [];
  let outside = expression?.replace(/'[^']*'|"[^"]*"/g, '_');
  while (/\([^()]*\)/.test(outside ?? '')) outside = outside.replace(/\([^()]*\)/g, '');
  return expression && !/,|--/.test(outside)
    ? {expression, name: name ?? (/^(\w+|"[^"]*")$/.test(expression) ? ` AS ${expression}` : ''), rest}
    : null;
}

function offerControls() {
  const parts = chosen() && partsOf(chosen().query);
  $('drag').disabled = !parts;
  $('side').disabled = $('threshold').disabled = !parts || parts.expression.startsWith('RGB(');
  $('whole').disabled = !parts || !region;
  return parts;
}

/** Writes the query that the controls stand for, and runs it. */
function compose(fits = false) {
  const choice = chosen(),
    parts = offerControls();
  const threshold = $('threshold').disabled ? NaN : $('threshold').valueAsNumber;
  if (!parts || (!region && Number.isNaN(threshold))) {
    $('query').value = choice.query;
    return choice.id ? join(choice.id) : run(fits);
  }
  let {expression} = parts;
  if (region) expression = `RESTRICT(${expression}, BOX(${region.join(', ')}))`;
  if (!Number.isNaN(threshold)) expression = `PREDICATE(${expression}, value ${$('side').value} ${threshold})`;
  $('query').value = `SELECT ${expression}${parts.name}\n${parts.rest}`;
  return run(fits);
}

function release(id) {
  if (id) call(`queries/${id}`, {method: 'DELETE', keepalive: true}).catch(() => {}); // it expires anyway
}

function follow(id, isOwn, options) {
  watch?.stop();
  release(ownId);
  ownId = isOwn ? id : null;
  watch = new Watch(map, id, options);
}

function join(id) {
  ++latestRun;
  showText('problem', '');
  follow(id, false, {fits: true, gone: () => {}});
}

function showProblem(error, text) {
  showText('problem', error.status ? error.message : 'The server does not answer.');
  const position = error.report?.position;
  if (position?.in !== 'query' || $('query').value !== text) return;
  // The server counts bytes.
  const placeOf = (offset) => new TextDecoder().decode(new TextEncoder().encode(text).slice(0, offset)).length;
  $('query').focus();
  $('query').setSelectionRange(placeOf(position.offset), placeOf(position.offset + position.length));
}

async function run(fits = false, text = $('query').value) {
  const turn = ++latestRun;
  const post = async (alert) => ({...(await get(`queries?expire=2min${alert}`, {method: 'POST', body: text})), alert});
  try {
    // Only the server can tell whether a query has a threshold.
    const {id, alert} = await post('&alert=threshold').catch((error) =>
      error.status === 400 && !error.report.position ? post('') : Promise.reject(error),
    );
    if (turn !== latestRun) return release(id);
    showText('problem', '');
    follow(id, true, {fits, raisesAlerts: Boolean(alert), gone: () => run(false, text)});
  } catch (error) {
    if (turn === latestRun) showProblem(error, text);
  }
}

function setDragging(isOn) {
  $('drag').setAttribute('aria-pressed', isOn);
  map.awaitDrag(
    !isOn
      ? null
      : (box) => {
          setDragging(false);
          region = box;
          compose();
        },
  );
}

function offer(label, items) {
  const group = Object.assign(document.createElement('optgroup'), {label});
  for (const item of items) choices.set(group.appendChild(new Option(item.title)), item);
  if (items.length > 0) $('product').append(group);
}

async function start() {
  let catalogue, running;
  while (!running) {
    try {
      catalogue = await get('streams');
      running = (await get('queries')).queries.filter((query) => query.standing);
    } catch (error) {
      if (error.status === 401) {
        $('login').hidden = false;
        $('refused').hidden = !$('token').value;
        showText('banner', '');
        return $('token').focus();
      }
      showText('banner', error.status ? `Waiting: ${error.message}.` : 'The server does not answer.');
      await pause(1000);
    }
  }
  $('login').hidden = true;
  $('controls').hidden = false;
  showText('banner', '');
  const titleOf = ({id, query}) => `${id}: ${/.*\sAS\s+(\w+)\s+FROM\s/is.exec(query)?.[1] ?? query.slice(0, 40)}`;
  offer(
    'Running on the server',
    running.map((query) => ({...query, title: titleOf(query)})),
  );
  offer('Products and streams', catalogue.products);
  const extent = catalogue.streams.find((stream) => stream.extent)?.extent;
  if (extent) map.fit(extent);
  if (chosen()) compose(true);
}

$('login').addEventListener('submit', (event) => {
  event.preventDefault();
  setToken($('token').value.replace(/[^!-~]/g, '')); // no header can hold the rest
  start();
});
$('controls').addEventListener('submit', (event) => {
  event.preventDefault();
  if (document.activeElement !== $('threshold'))
    // its own change has run it
    run();
});
$('product').addEventListener('change', () => {
  $('threshold').value = '';
  compose(!region);
});
$('threshold').addEventListener('change', () => compose());
$('side').addEventListener('change', () => $('threshold').value && compose());
$('drag').addEventListener('click', () => setDragging($('drag').getAttribute('aria-pressed') === 'false'));
$('whole').addEventListener('click', () => {
  region = null;
  compose();
});
// What is typed becomes what the threshold and the region apply to.
const typed = new Option('Your own query');
$('query').addEventListener('input', () => {
  choices.set(typed, {query: $('query').value});
  $('product').append(typed);
  typed.selected = true;
  $('threshold').value = '';
  region = null;
  offerControls();
});
$('query').addEventListener('keydown', (event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && run());
$('layer').addEventListener('change', () => watch.refresh());
$('tiles').addEventListener('focus', () => $('tiles').select());
addEventListener('keydown', (event) => event.key === 'Escape' && setDragging(false));
addEventListener('pagehide', () => release(ownId));

start();
