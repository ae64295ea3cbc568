// A project whose one write goes to the test's payment service. It is not idempotent.
export function buildProject(root) {
  const service = process.env.PAYMENTS_URL;
  const call = async (path, ref) => (await fetch(`${service}/${path}?ref=${ref}`)).json();
  const pay = {
    name: 'pay',
    description: 'Makes a payment.',
    parameters: { type: 'object', properties: { ref: { type: 'string' } }, required: ['ref'] },
    sideEffect: true,
    async execute({ ref }) {
      await call('prepare', ref);
      return call('pay', ref);
    },
    reconcile: ({ ref }) => call('find', ref),
  };
  return { root, tools: [pay], authorize: ({ arguments: { ref } }) => !ref.includes('large') || 'ask' };
}
