import { BlockList, isIP } from 'node:net';
import { ConfigError } from '@reins/core';

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** A test for these addresses and CIDR ranges. An IPv4 address and its IPv6-mapped form count as one. */
export function addressRanges(cidrs: readonly string[]): (address: string) => boolean {
  const list = new BlockList();
  for (const cidr of cidrs) {
    const [, address = '', bits] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(cidr.trim()) ?? [];
    const width = isIP(address) === 6 ? 128 : 32;
    if (!isIP(address) || Number(bits) > width) {
      throw new ConfigError(`allowCidrs: ${JSON.stringify(cidr)} is not an address range such as 10.0.0.0/8.`);
    }
    list.addSubnet(address, Number(bits ?? width), familyOf(address));
  }
  return (address) => list.check(address, familyOf(address));
}
