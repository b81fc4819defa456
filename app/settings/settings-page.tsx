import { useState } from 'react';
import { formatTokens } from '../../lib/format.ts';
import { EFFORTS } from '../../lib/options.ts';
import type { Settings } from '../../lib/settings.ts';
import { ConnectForm } from '../chat/connect-form.tsx';
import { prefer, preferences, THEMES } from '../client/preferences.ts';
import { greet, server } from '../client/session.ts';
import { request } from '../client/socket.ts';
import { useStore } from '../client/store.ts';
import { showError, showToast } from '../client/toasts.ts';
import { useRequest } from '../client/use-request.ts';
import { Section, Sheet } from '../ui/sheet.tsx';
import { Amount, Choice, Toggle } from './fields.tsx';
import { RecordList } from './record-list.tsx';

const LIMITS = {
  goalTurns: 'Turns for a goal',
  goalCostUsd: 'Dollars for a goal',
  goalMinutes: 'Minutes for a goal',
  goalTokens: 'Tokens for a goal, where the price is unknown',
  turnSteps: 'Steps for a turn, a delegate or a flock',
  turnCostUsd: 'Dollars for a turn, a delegate or a flock',
  turnTokens: 'Tokens for those, where the price is unknown',
  compactAtTokens: 'Tokens at which a thread is compacted',
  checkTimeoutSeconds: "Seconds for a goal's check",
  goalRetrySeconds: 'Seconds of retrying in a goal',
  retrySeconds: 'Seconds of retrying elsewhere',
  silenceSeconds: 'Seconds of silence before a retry',
} satisfies Partial<Record<keyof Settings, string>>;

interface Props {
  settings: Settings;
  change(changes: { [Name in keyof Settings]?: unknown }): void;
}

export function SettingsPage() {
  const { value, error } = useRequest('settings.get', {});
  const [saved, setSaved] = useState<Settings>();
  const connection = useStore(server)?.connection;
  const settings = saved ?? value;

  async function change(changes: Record<string, unknown>) {
    try {
      setSaved(await request('settings.set', { changes }));
      showToast('Saved.');
      await greet();
    } catch (error) {
      showError(error);
    }
  }

  return (
    <Sheet title="Settings">
      <Browser />
      <Section title="Connection">
        <p className="text-dim">{connection?.ready ? `Using ${connection.url}.` : 'No model is connected.'}</p>
        <ConnectForm />
      </Section>
      {!settings && <p className={error ? 'text-bad' : 'text-dim'}>{error ?? 'Loading…'}</p>}
      {settings && (
        <>
          <Agents settings={settings} change={change} />
          <Section title="Limits">
            {(Object.keys(LIMITS) as (keyof typeof LIMITS)[]).map((name) => (
              <Amount
                key={name}
                label={LIMITS[name]}
                value={settings[name]}
                onChange={(amount) => change({ [name]: amount })}
              />
            ))}
          </Section>
          <Models settings={settings} change={change} />
        </>
      )}
    </Sheet>
  );
}

function Browser() {
  const { theme, notify } = useStore(preferences);
  async function setNotify(wanted: boolean) {
    const allowed = wanted && (await globalThis.Notification?.requestPermission()) === 'granted';
    if (wanted && !allowed) showError("The browser blocks notifications. Allow them in this site's settings.");
    prefer({ notify: allowed });
  }
  return (
    <Section title="This browser">
      <Choice
        label="Theme"
        value={theme}
        choices={THEMES}
        onChange={(chosen) => prefer({ theme: chosen as typeof theme })}
      />
      <Toggle
        label="Notify me when a thread waits or ends and this tab is hidden"
        value={notify}
        onChange={setNotify}
      />
    </Section>
  );
}

function Agents({ settings, change }: Props) {
  const models = useStore(server)?.connection.models.map(({ id }) => id) ?? [];
  const choice = (name: 'model' | 'effort' | 'agents' | 'exploreModel', label: string, choices: readonly string[]) => (
    <Choice
      label={label}
      value={settings[name] ?? ''}
      choices={choices}
      onChange={(chosen) => change({ [name]: chosen || null })}
    />
  );
  return (
    <Section title="Agents">
      {choice('model', 'Default model', ['', ...models])}
      {choice('effort', 'Effort of a new thread', EFFORTS)}
      {choice('agents', 'Agents of a new thread run on', ['auto', 'inherit', ...models])}
      {choice('exploreModel', 'Under auto, explorers run on', ['', ...models])}
      <Toggle
        label="Helpers may start helpers of their own"
        value={settings.helperDepth === 2}
        onChange={(deep) => change({ helperDepth: deep ? 2 : 1 })}
      />
      <Toggle
        label="Ask before a read-only helper starts"
        value={settings.askBeforeReadOnlyHelpers}
        onChange={(askBeforeReadOnlyHelpers) => change({ askBeforeReadOnlyHelpers })}
      />
    </Section>
  );
}

function Models({ settings, change }: Props) {
  return (
    <>
      <Section title="Further endpoints">
        <p className="text-dim">Their models are called NAME:ID. Your key is never sent to them.</p>
        <RecordList
          noun="endpoint"
          entries={settings.endpoints}
          describe={({ url }) => url}
          fields={[{ label: 'Name' }, { label: 'Address', type: 'url' }]}
          make={([url = '']) => ({ url })}
          onChange={(endpoints) => change({ endpoints })}
        />
      </Section>
      <Section title="Prices">
        <p className="text-dim">For models that Rookery does not know, in dollars for a million tokens.</p>
        <RecordList
          noun="price"
          entries={settings.models}
          describe={({ price, window }) =>
            [
              price && `$${price.input} in, $${price.output} out, $${price.cacheRead} cached`,
              window && `${formatTokens(window)} window`,
            ]
              .filter(Boolean)
              .join(', ')
          }
          fields={[
            { label: 'Model' },
            { label: 'Input', type: 'number' },
            { label: 'Output', type: 'number' },
            { label: 'Cache read', type: 'number' },
            { label: 'Window', type: 'number', optional: true },
          ]}
          make={([input, output, cacheRead, window]) => ({
            price: { input: Number(input), output: Number(output), cacheRead: Number(cacheRead) },
            window: Number(window) || undefined,
          })}
          onChange={(models) => change({ models })}
        />
      </Section>
    </>
  );
}
