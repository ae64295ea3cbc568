import { z } from 'zod';
import { ApiError } from '../api-error.ts';
import { usageOf } from '../budget.ts';
import * as schemas from '../schemas.ts';
import { json, route } from './route.ts';

export const serviceRoutes = () => {
  const healthy = { 200: z.object({ ok: z.literal(true) }) };
  return [
    route({
      name: 'health',
      method: 'GET',
      path: '/healthz',
      summary: 'Is the process alive?',
      open: true,
      replies: healthy,
      handle: async () => json({ ok: true }),
    }),

    route({
      name: 'readiness',
      method: 'GET',
      path: '/readyz',
      summary: 'Can it take work?',
      open: true,
      replies: healthy,
      async handle({ host }) {
        if (host.draining.aborted) throw new ApiError('unavailable', 'This server is shutting down.');
        await host.backend.records.session('').catch(() => {
          throw new ApiError('unavailable', 'The database does not answer.');
        });
        return json({ ok: true });
      },
    }),

    route({
      name: 'metrics',
      method: 'GET',
      path: '/metrics',
      summary: "This process's Prometheus metrics",
      replies: { 200: 'text/plain' },
      async handle({ host }) {
        const { registry } = host.metrics;
        return new Response(await registry.metrics(), { headers: { 'Content-Type': registry.contentType } });
      },
    }),

    route({
      name: 'whoAmI',
      method: 'GET',
      path: '/v1/me',
      summary: 'Whose token is this?',
      replies: { 200: z.object({ tenant: z.string(), user: z.string(), banner: z.string().optional() }) },
      handle: async ({ host, who }) => json({ tenant: who.tenant, user: who.user, banner: host.banner }),
    }),

    route({
      name: 'getUsage',
      method: 'GET',
      path: '/v1/usage',
      summary: "The tenant's tokens this month, and its budget",
      replies: { 200: schemas.tenantUsage },
      handle: async ({ host, who }) => json(await usageOf(host, who.tenant)),
    }),
  ];
};
