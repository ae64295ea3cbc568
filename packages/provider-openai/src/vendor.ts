import type { Protocol } from '@reins/provider-kit';

/** What the two protocols have in common. */
export const openai: Pick<Protocol, 'provider' | 'authenticate' | 'describeRefusal'> = {
  provider: 'openai',
  authenticate: (apiKey) => ({ authorization: `Bearer ${apiKey}` }),
  async describeRefusal(status, body, headers) {
    const { APIError } = await import('openai/core/error');
    return APIError.generate(status, body, undefined, headers);
  },
};
