import { fillForm } from './elicitation.ts';
import { describeFault } from './faults.ts';
import {
  CAPABILITIES,
  type Caller,
  CLIENT_INFO,
  type ClientSettings,
  meansNoAnswer,
  type ProtocolClient,
} from './protocol-client.ts';
import {
  Client,
  ElicitRequestSchema,
  McpError,
  ResultSchema,
  ToolListChangedNotificationSchema,
  type Transport,
} from './sdk.ts';

/** A client for the revisions up to 2025-11-25, in which `initialize` opens a session. */
export function sessionClient(transport: Transport & { fault?: unknown }, settings: ClientSettings): ProtocolClient {
  const { name, plan, logger, onToolsChanged, onClose } = settings;
  const calls = new Set<{ caller: Caller }>();
  const client = new Client(CLIENT_INFO, { capabilities: CAPABILITIES });
  client.onerror = (error) => logger.debug(`MCP server ${name}: ${describeFault(error)}`);
  client.setNotificationHandler(ToolListChangedNotificationSchema, onToolsChanged);
  client.setRequestHandler(ElicitRequestSchema, async ({ params }) => {
    // A form does not say which call it belongs to, and must never be put to another session's user.
    const [call, ...others] = calls;
    const isOneSession = others.every(({ caller }) => caller.sessionId === call?.caller.sessionId);
    if (!call || !isOneSession || !('requestedSchema' in params)) return { action: 'decline' };
    return fillForm(name, params, (question) => call.caller.askUser(question));
  });

  return {
    get fault() {
      return transport.fault;
    },
    get isOpen() {
      return client.transport !== undefined;
    },
    async connect() {
      await client.connect(transport, { timeout: plan.startupMs });
      client.onclose = onClose;
    },
    offers: (capability) => Boolean(client.getServerCapabilities()?.[capability]),
    async request(method, params, options, caller) {
      const answer = client.request({ method, params }, ResultSchema, options);
      if (!caller) return answer;
      const call = { caller };
      calls.add(call);
      return answer.finally(() => calls.delete(call));
    },
    isAnswer: (error) => error instanceof McpError && !meansNoAnswer(error),
    close: () => transport.close(),
  };
}
