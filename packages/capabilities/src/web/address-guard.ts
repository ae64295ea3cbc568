import { isIP } from 'node:net';
import { ToolError } from '@reins/core';
import { addressRanges } from '@reins/node-kit';

/** A host name's IP addresses. */
export type Resolver = (hostname: string) => Promise<readonly string[]>;
/** The addresses that may be connected to for a URL. It throws unless every one that the host has is allowed. */
export type AddressGuard = (url: URL) => Promise<readonly string[]>;

const SPECIAL_IPV4 = [
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12', '192.168.0.0/16'],
  ...['192.0.0.0/24', '192.0.2.0/24', '192.88.99.0/24', '198.18.0.0/15', '198.51.100.0/24', '203.0.113.0/24'],
  // Multicast and above; then Azure's host agent, which has an address that looks public.
  ...['224.0.0.0/3', '168.63.129.16/32'],
];
// All but 2000::/3, which shuts out loopback, local and IPv4-embedding forms at once; then the exceptions within it.
const SPECIAL_IPV6 = ['::/3', '4000::/2', '8000::/1', '2001::/23', '2001:db8::/32', '2002::/16', '3fff::/20'];

/** One test for each family, since the mapped form of every IPv4 address lies in `::/3`. */
function rangeTest(cidrs: readonly string[]): (address: string) => boolean {
  const inIpv4 = addressRanges(cidrs.filter((cidr) => !cidr.includes(':')));
  const inIpv6 = addressRanges(cidrs.filter((cidr) => cidr.includes(':')));
  return (address) => (isIP(address) === 6 ? inIpv6 : inIpv4)(address);
}

const systemResolver: Resolver = async (hostname) => {
  const { lookup } = await import('node:dns/promises');
  return (await lookup(hostname, { all: true, order: 'ipv4first' })).map(({ address }) => address);
};

let isSpecial: ((address: string) => boolean) | undefined;

export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

export function addressGuard(allowCidrs: readonly string[] = [], resolver = systemResolver): AddressGuard {
  const isAllowed = allowCidrs.length ? rangeTest(allowCidrs) : undefined;
  return async (url) => {
    const host = hostOf(url);
    const addresses = isIP(host) ? [host] : await resolver(host);
    if (!addresses.length) throw new ToolError(`${host} has no address.`);
    isSpecial ??= rangeTest([...SPECIAL_IPV4, ...SPECIAL_IPV6]);
    for (const address of addresses) {
      if (isIP(address) && !address.includes('%') && (isAllowed?.(address) || !isSpecial(address))) continue;
      throw new ToolError(`${host} is not at a public address, so it was not fetched.`);
    }
    return addresses;
  };
}
