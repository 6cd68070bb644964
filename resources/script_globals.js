// What a flow's JavaScript is given. flows/script_engine.py runs this once for each case, and
// flows/script_globals.py answers `host`, which is the only way out of the engine.
(() => {
  "use strict";
  const { parse, stringify } = JSON;
  const evaluate = eval;
  const bridge = globalThis.__host;
  delete globalThis.__host;

  function refuse(message) {
    throw Object.assign(new Error(message), { name: "HostError" });
  }

  function host(name, ...values) {
    const answer = parse(bridge(stringify([name, ...values])));
    return "error" in answer ? refuse(answer.error) : answer.value;
  }

  function show(value) {
    if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
    try {
      return value instanceof Date ? value.toISOString() : stringify(value);
    } catch {
      return Object.prototype.toString.call(value);
    }
  }

  // The engine lives in UTC, and Maestro's scripts in the computer's time zone.
  const Utc = Date;
  const dates = Utc.prototype;
  const { toString, toDateString, toTimeString } = dates;
  const utcParse = Utc.parse;
  const offset = (time) => (isNaN(time) ? 0 : host("zone", time));
  const toLocal = (date) => new Utc(date.getTime() + offset(date.getTime()));
  const fromLocal = (time) => time - offset(time - offset(time));
  const two = (number) => String(number).padStart(2, "0");
  const hasZone = /^\s*\d{4}(-\d\d){0,2}\s*$|\dZ\b|\b(GMT|UTC?|Z|[ECMP][SD]T)\b|:\d\d(\.\d+)?\s*[+-]\d\d/i;

  for (const part of ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds"]) {
    dates["get" + part] = function () {
      return toLocal(this)["getUTC" + part]();
    };
    if (part === "Day") continue;
    dates["set" + part] = function (...values) {
      return this.setTime(fromLocal(toLocal(this)["setUTC" + part](...values)));
    };
  }
  dates.getTimezoneOffset = function () {
    return 0 - offset(this.getTime()) / 60000;
  };
  for (const write of [toString, toDateString, toTimeString]) {
    dates[write.name] = function () {
      const minutes = offset(this.getTime()) / 60000;
      const size = Math.abs(minutes);
      const zone = `GMT${minutes < 0 ? "-" : "+"}${two(Math.floor(size / 60))}${two(size % 60)}`;
      return write.call(toLocal(this)).replace("GMT+0000", zone);
    };
  }
  Utc.parse = (text) => (hasZone.test(text) ? utcParse(text) : fromLocal(utcParse(text)));
  globalThis.Date = dates.constructor = new Proxy(Utc, {
    apply: () => new Utc().toString(),
    construct(_, values, kind) {
      if (values.length > 1) values = [fromLocal(Utc.UTC(...values))];
      else if (typeof values[0] === "string") values = [Utc.parse(values[0])];
      return Reflect.construct(Utc, values, kind);
    },
  });

  // The engine would pass over a locale and its options without a word, and so give another text.
  const american = (write) =>
    function (locale, options) {
      if (options !== undefined || ![undefined, "en", "en-US"].includes(locale)) host("intl");
      return write(this);
    };
  const day = (date) => `${date.getMonth() + 1}/${date.getDate()}/${date.getFullYear()}`;
  const time = (date) =>
    `${date.getHours() % 12 || 12}:${two(date.getMinutes())}:${two(date.getSeconds())} ` +
    (date.getHours() < 12 ? "AM" : "PM");
  dates.toLocaleDateString = american(day);
  dates.toLocaleTimeString = american(time);
  dates.toLocaleString = american((date) => `${day(date)}, ${time(date)}`);
  Number.prototype.toLocaleString = american((number) =>
    String(Number(number.toFixed(3))).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ",")),
  );

  // The engine would compare code points, and so put "B" before "a". This is Unicode's order for ASCII.
  const order = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";
  const sortKey = (text) =>
    [...text.toLowerCase()].map((char) => String.fromCharCode(order.indexOf(char) + 1)).join("") +
    "\0" +
    text.replace(/[^A-Z]/g, "0").replace(/[A-Z]/g, "1");
  String.prototype.localeCompare = function (other, ...locale) {
    const texts = [String(this), String(other)];
    if (texts[0] === texts[1]) return 0;
    if (/[^ -~]/.test(texts.join(""))) host("intl");
    return american(([one, another]) => (one < another ? -1 : 1)).apply(texts.map(sortKey), locale);
  };

  // No mask would know a secret in Base64.
  const encode = btoa;
  globalThis.btoa = (text) => {
    const code = encode(text);
    host("encoded", String(text), code);
    return code;
  };

  const log = (...values) => void host("log", values.map(show).join(" "));
  const send = (method) => (url, options) => host("http", method, String(url), options ?? {});
  const calls = (call) =>
    new Proxy({}, { get: (own, name) => (typeof name === "string" && !(name in own) ? call(name) : own[name]) });
  const output = {};
  const maestro = { platform: "android" };
  const fixed = {
    output,
    maestro,
    http: {
      get: send("GET"),
      post: send("POST"),
      put: send("PUT"),
      delete: send("DELETE"),
      request: (url, options) => send(options?.method ?? "GET")(url, options),
    },
    faker: calls((name) => (...values) =>
      values.length ? host("faker", name, values) : calls((inner) => (...more) => host("faker", `${name}.${inner}`, more)),
    ),
    json: (text) => parse(text),
    relativePoint: (x, y) => `${Math.ceil(x * 100)}%,${Math.ceil(y * 100)}%`,
  };
  Object.assign(globalThis, fixed, {
    console: { log, info: log, debug: log, warn: log, error: log },
    print: log,
    Intl: new Proxy({}, { get: () => host("intl") }),
  });

  // As in Maestro, a name that nothing declares is undefined, and may be assigned to.
  Object.setPrototypeOf(globalThis, new Proxy(Object.prototype, { has: () => true }));

  // The texts in `output`, each with its key, so that one which is a secret can be masked.
  function named(holder, depth, found) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      if (found.length >= 1000) break;
      if (typeof value === "string" && value.length <= 10000) found.push([name, value]);
      else if (typeof value === "object" && value && depth) named(value, depth - 1, found);
    }
    return found;
  }

  function run({ source, variables, copied, wanted }) {
    for (const name of Object.getOwnPropertyNames(globalThis)) {
      if (!start.has(name)) delete globalThis[name];
    }
    for (const [name, value] of [...start, ...Object.entries(variables)]) {
      if (globalThis[name] !== value) Reflect.set(globalThis, name, value);
    }
    Object.assign(globalThis, fixed);
    if (copied !== null) maestro.copiedText = copied;
    // Declarations in strict code stay inside it. Only `output` and `maestro` outlast a script.
    const value = evaluate(`"use strict"; ${wanted === "syntax" ? "throw null;" : "void 0;"} ${source}`);
    return wanted === "text" && value !== undefined ? { text: show(value), isNull: value === null } : {};
  }

  Object.defineProperty(globalThis, "__run", {
    value(request) {
      try {
        return stringify(run(request));
      } catch (error) {
        if (error === null && request.wanted === "syntax") return "{}";
        const { name, stack } = error instanceof Error ? error : {};
        return stringify({ error: show(error), name, stack });
      }
    },
  });
  Object.defineProperty(globalThis, "__named", { value: () => stringify(named(output, 3, [])) });
  const start = new Map(Object.getOwnPropertyNames(globalThis).map((name) => [name, globalThis[name]]));
})();
