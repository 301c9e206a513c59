// Loaded into every Node process of an app. Node's fetch ignores proxy settings, so this
// refuses connections to other hosts at the socket, and notes them in the file REFUSED_HOSTS.
const { appendFileSync } = require("node:fs");
const { isIP, Socket } = require("node:net");

const log = process.env.REFUSED_HOSTS;
const connect = Socket.prototype.connect;

const isLoopback = (host) => ["localhost", "127.0.0.1", "::1"].includes(host);

function refusal(host) {
  if (log) appendFileSync(log, `${host}\n`);
  return new Error(`Tests stay on loopback: ${host}`);
}

Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = typeof first === "object" ? !first.path && first.host : second;
  if (typeof host !== "string" || isLoopback(host)) return connect.apply(this, args);

  // A caller that resolves the name itself is judged by the addresses that it gives.
  const { lookup } = first;
  if (lookup && !isIP(host)) {
    first.lookup = (name, options, done) =>
      lookup(name, options, (error, found, family) => {
        const isLocal = !error && [found].flat().every((one) => isLoopback(one.address ?? one));
        done(isLocal ? null : refusal(host), found, family);
      });
    return connect.apply(this, args);
  }
  const error = refusal(host);
  process.nextTick(() => this.destroy(error));
  return this;
};
