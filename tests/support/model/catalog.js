const flags = (names, supported = true) => Object.fromEntries(names.map((name) => [name, { supported }]));

/** An entry of GET /v1/models. */
export function modelInfo(id, { window = 1_000_000, maxOutput = 128_000, adaptive = true, ...fields } = {}) {
  const [, line = id, ...version] = id.split('-');
  return {
    type: 'model',
    id,
    display_name: `Claude ${line[0].toUpperCase()}${line.slice(1)} ${version.join('.')}`,
    line,
    lifecycle: 'active',
    created_at: '2026-06-01T00:00:00Z',
    retires_at: null,
    max_input_tokens: window,
    max_tokens: maxOutput,
    capabilities: {
      ...flags(['image_input', 'pdf_input', 'structured_outputs']),
      effort: { supported: adaptive, ...flags(['low', 'medium', 'high', 'xhigh', 'max'], adaptive) },
      thinking: { supported: true, types: { ...flags(['adaptive'], adaptive), ...flags(['enabled'], !adaptive) } },
    },
    ...fields,
  };
}

export const MODELS = [
  modelInfo('claude-opus-5-6'),
  modelInfo('claude-sonnet-5-6'),
  modelInfo('claude-fable-5-2'),
  modelInfo('claude-haiku-5-5'),
  modelInfo('claude-sonnet-5-5'),
  modelInfo('claude-haiku-4-5', { window: 200_000, maxOutput: 64_000, adaptive: false }),
];
