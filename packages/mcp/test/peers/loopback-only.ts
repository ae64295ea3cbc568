// Preloaded into third-party test servers, which would listen on every interface. It also tells the parent the port.
import dns from 'node:dns';
import { Server } from 'node:net';

const address = '127.0.0.1';
const { listen } = Server.prototype;
const { lookup } = dns;

Server.prototype.listen = function (port, ...rest) {
  this.once('listening', () => process.send?.(this.address().port));
  // Naming a host makes listen wait for a lookup, and these servers read their port as soon as it returns.
  dns.lookup = (_host, _options, done) => done(null, [{ address, family: 4 }]);
  try {
    return listen.call(this, Number(port), address, ...rest.filter((arg) => typeof arg === 'function'));
  } finally {
    dns.lookup = lookup;
  }
};
