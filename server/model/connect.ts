import { APIError } from '@anthropic-ai/sdk/core/error';
import { messageOf, UserError } from '../../lib/errors.ts';
import type { Connection } from '../../lib/models.ts';
import type { Core } from '../core.ts';
import { fetchModels } from './catalogue.ts';
import { openClient } from './client.ts';
import { ANTHROPIC_URL, NO_KEY, tidyUrl } from './endpoints.ts';

/** Tries a key, a server's address or both. Nothing is kept unless they work. */
export async function connect(
  { models, settings }: Core,
  entered: { key?: string | undefined; url?: string | undefined },
): Promise<Connection> {
  const key = entered.key?.trim();
  const environmentUrl = process.env.ANTHROPIC_BASE_URL?.trim();
  if (!key && !entered.url?.trim()) throw new UserError("Enter an API key or a server's address.");
  if (key && !/^[\x21-\x7e]+$/.test(key))
    throw new UserError('That is not an API key: it has spaces or unusual characters.');

  const typedUrl = entered.url?.trim() ? parseAddress(entered.url) : undefined;
  if (typedUrl && environmentUrl && typedUrl !== tidyUrl(environmentUrl)) throw overridden('ANTHROPIC_BASE_URL');
  const url = environmentUrl || typedUrl || ANTHROPIC_URL;
  const fromEnvironment = url === (environmentUrl || ANTHROPIC_URL);
  if (key && fromEnvironment && models.endpoints.hasEnvironmentKey()) throw overridden('ANTHROPIC_API_KEY');

  const { sdk } = openClient({ url, key: key || NO_KEY, fromEnvironment });
  const listed = await fetchModels(sdk).catch((error) => {
    if (!(error instanceof APIError && [401, 403].includes(error.status))) {
      throw new UserError(
        `${url} did not list its models (${messageOf(error)}). Check the address, and that the server is running.`,
      );
    }
    throw new UserError(key ? `${url} refused that key. Check it and try again.` : `${url} needs a key.`);
  });
  if (!listed.length) throw new UserError(`${url} has no models yet. Install one there, then try again.`);

  models.endpoints.keys.update({ [url]: key || NO_KEY });
  if (!environmentUrl) settings.update({ baseUrl: typedUrl ?? null });
  models.catalogue.keep(url, listed);
  return models.connection();
}

function parseAddress(text: string): string {
  const address = tidyUrl(text.includes('://') ? text : `http://${text.trim()}`);
  if (URL.canParse(address) && /^https?:/.test(address)) return address;
  throw new UserError('That is not an address. It should look like http://localhost:11434.');
}

const overridden = (variable: string) =>
  new UserError(`${variable} is set and takes precedence. Change it or unset it, then start Rookery again.`);
