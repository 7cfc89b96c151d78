// Calls to the server. All go through fetch, since neither an image nor an EventSource can send the token.

export class Refusal extends Error {
  constructor(status, report) {
    super(report.error ?? `the server answered ${status}`);
    this.status = status;
    this.report = report;
  }
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function setToken(token) {
  sessionStorage.setItem('token', token);
}

export async function call(path, options = {}) {
  const token = sessionStorage.getItem('token');
  const reply = await fetch(path, {...options, headers: token ? {Authorization: `Bearer ${token}`} : {}});
  if (!reply.ok) throw new Refusal(reply.status, await reply.json().catch(() => ({})));
  return reply;
}

export async function get(path, options) {
  return (await call(path, options)).json();
}

/** Gives each of a query's events to `take`, and tries again after a break, before which it calls `broken`. */
export async function listen(id, signal, take, broken) {
  while (!signal.aborted) {
    try {
      const reply = await call(`queries/${id}/events`, {signal});
      const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
      take({type: 'open'});
      for (let rest = '', part = await reader.read(); !part.done; part = await reader.read()) {
        const lines = (rest + part.value).split('\n');
        rest = lines.pop();
        lines.filter((line) => line.startsWith('data: ')).forEach((line) => take(JSON.parse(line.slice(6))));
      }
    } catch (error) {
      if (!signal.aborted) broken(error);
    }
    await pause(2000);
  }
}
