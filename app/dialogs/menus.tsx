import { useEffect, useState } from 'react';
import { MODES } from '../../lib/options.ts';
import { closingFirst } from '../client/dialogs.ts';
import { currentOption, server, setConnection, setOptions } from '../client/session.ts';
import { useStore } from '../client/store.ts';
import { useRequest } from '../client/use-request.ts';
import { MODE_LABELS } from '../composer/labels.ts';
import { currentModel } from '../composer/status-line.tsx';
import { matching, Picker } from '../ui/picker.tsx';

export function ModeMenu() {
  const [query, setQuery] = useState('');
  const options = MODES.map((mode) => ({
    label: MODE_LABELS[mode].name,
    detail: MODE_LABELS[mode].help,
    checked: mode === currentOption('mode'),
    choose: closingFirst(() => setOptions({ mode })),
  }));
  return (
    <Picker
      title="Permission mode"
      placeholder="Filter"
      query={query}
      onQuery={setQuery}
      options={matching(options, query)}
    />
  );
}

export function ModelMenu() {
  const [query, setQuery] = useState('');
  const { value, error } = useRequest('models', {});
  useEffect(() => value && setConnection(value), [value]);
  const models = (useStore(server)?.connection.models ?? []).map(({ id, name, tier }) => ({
    id,
    label: name,
    detail: name === id ? '' : id,
    hint: tier ?? undefined,
  }));

  const main = models.map((model) => ({
    ...model,
    group: 'Model',
    checked: model.id === currentModel(),
    choose: closingFirst(() => setOptions({ model: model.id })),
  }));
  const agents = [
    { id: 'auto', label: 'Auto', detail: 'Economy model to explore, another to check' },
    { id: 'inherit', label: 'Inherit', detail: "The main agent's model" },
    ...models,
  ].map((choice) => ({
    ...choice,
    group: 'Agents run on',
    checked: choice.id === currentOption('agents'),
    choose: closingFirst(() => setOptions({ agents: choice.id })),
  }));
  const listed = matching([...main, ...agents], query);
  const typed = { label: `Use the model ${query}`, choose: closingFirst(() => setOptions({ model: query.trim() })) };

  return (
    <Picker
      title="Model"
      placeholder="Filter, or type a model's id"
      query={query}
      onQuery={setQuery}
      options={listed.length ? listed : [typed]}
      footer={error}
    />
  );
}
