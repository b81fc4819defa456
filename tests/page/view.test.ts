import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NOTHING_LIVE } from '../../lib/live.ts';
import { rowsOf } from '../../lib/rows.ts';
import { applyToView, cursorOf, EMPTY_VIEW, prependOlder, trimView } from '../../lib/view.ts';

const numbered = (bodies) => bodies.map((body, index) => ({ ...body, seq: index + 1, agent: 'main', at: 0 }));
const notices = (count) => numbered(Array.from({ length: count }, () => ({ type: 'notice', text: 'x' })));
const page = (events, rest = {}) => ({ type: 'transcript', events, more: false, live: NOTHING_LIVE, ...rest });
const push = (view, events) => events.reduce((next, event) => applyToView(next, { type: 'event', event }), view);

describe('the view of a transcript', () => {
  test('holds each event once, wherever a reconnect falls and however far its replay overlaps', () => {
    const log = notices(30);
    const cuts = fc.array(fc.nat(30), { minLength: 3, maxLength: 3 }).map((all) => all.sort((a, b) => a - b));
    fc.assert(
      fc.property(cuts, ([replayedFrom, lostAt, backAt]) => {
        const before = push(applyToView(EMPTY_VIEW, page([])), log.slice(0, lostAt));
        const resumed = applyToView(before, page(log.slice(replayedFrom, backAt), { continues: true }));
        expect(push(resumed, log.slice(lostAt)).events).toEqual(log);
      }),
      { seed: 1 },
    );
  });

  test('swaps streamed text for its message in one move', () => {
    const streaming = applyToView(applyToView(EMPTY_VIEW, page([])), {
      type: 'live',
      update: { type: 'text', delta: 'Hel' },
    });
    expect(streaming.live.text).toBe('Hel');
    const done = push(streaming, numbered([{ type: 'assistant', content: [{ type: 'text', text: 'Hello' }] }]));
    expect([done.live.text, rowsOf(done.events).map((row) => row.text)]).toEqual(['', ['Hello']]);
  });

  test('stays bounded, and can page back to what it dropped', () => {
    const log = notices(5000);
    const view = log.reduce((next, event) => trimView(push(next, [event])), applyToView(EMPTY_VIEW, page([])));
    expect(view.events.length).toBeLessThanOrEqual(900);
    expect([view.more, cursorOf(view)]).toEqual([true, 5000]);
    const first = view.events[0].seq;
    const older = { events: log.slice(0, first - 1), more: false };
    expect(prependOlder(view, first, older).events).toEqual(log);
    expect(prependOlder(view, first - 10, older)).toBe(view);
  });
});

describe('rows', () => {
  const asks = (...ids) => ({
    type: 'assistant',
    content: ids.map((id) => ({ type: 'tool_use', id, name: 'task', input: {} })),
  });
  const result = (call, text) => ({ type: 'tool.result', call, name: 'task', text });

  test('join a call with its own result, even where ids repeat', () => {
    const rows = rowsOf(numbered([asks('0'), result('0', 'first'), asks('0'), result('0', 'second')]));
    expect(rows.map((row) => row.result.text)).toEqual(['first', 'second']);
  });

  test("put a helper in its call's place", () => {
    const rows = rowsOf(
      numbered([
        asks('a', 'b'),
        { type: 'helper.started', helper: { id: 'h', call: 'a' } },
        { type: 'helper.ended', id: 'h', receipt: { status: 'partial' } },
        result('a', 'report'),
        { type: 'turn.ended', status: 'interrupted', text: 'Stopped.' },
      ]),
    );
    expect(rows).toMatchObject([
      { kind: 'helper', ended: { receipt: { status: 'partial' } }, result: { text: 'report' } },
      { kind: 'call', abandoned: true },
      { kind: 'event' },
    ]);
  });

  test('show a result whose call is on an earlier page', () => {
    expect(rowsOf(numbered([result('a', 'late')]))).toMatchObject([
      { call: { name: 'task' }, result: { text: 'late' } },
    ]);
  });

  test("give a goal's reason for stopping once", () => {
    const ending = [
      { type: 'turn.ended', status: 'error', text: 'The key was refused.' },
      { type: 'goal.status', status: 'error', reason: 'The key was refused. Resume when it is mended.' },
    ];
    expect(rowsOf(numbered(ending)).map((row) => row.event.type)).toEqual(['goal.status']);
  });
});
