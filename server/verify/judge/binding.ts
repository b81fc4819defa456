import type { Figure } from '../layout/figures.ts';
import { amountRole, dateRolesIn, rolesAgree } from '../layout/roles.ts';
import type { Unit } from '../layout/units.ts';
import { sameCurrency } from '../text/amounts.ts';
import { isFigure, type Token } from '../text/tokens.ts';
import { isLight } from '../text/words.ts';
import { agreement, areAlike, isMoney } from './agreement.ts';
import type { Fault } from './fault.ts';
import { isRecordRow, type Scope } from './scope.ts';
import type { ClaimedFigure, Statement } from './statement.ts';

/** By how much another figure must fit the claim's words better, to cast doubt and to contradict. */
const DOUBT_MARGIN = 0.3;
const CONTRADICTION_MARGIN = 0.7;
const PROSE_DOUBT_MARGIN = 1;
const NEGATIVE_WORDS =
  /pa(?:id|y)|debit|credit|refund|loss|discount|rebate|withdr|charge|fee|cost|spent|overdr|negative|minus|less|deduct|reduc|f[ae]ll|drop|down|short|deficit|return|out/i;

/** A claim's figure, and the figure of the source that it stands for. */
export interface Binding {
  claimed: ClaimedFigure;
  found?: Figure;
  fault?: Fault;
}

/** Finds each figure of a claim in a record, and asks whether it is there for the same thing. */
export function bindFigures(statement: Statement, scope: Scope): Binding[] {
  if (statement.figures.length === 0) return [];
  const binder = new Binder(statement, scope);
  const bindings = statement.figures.map((claimed) => binder.bind(claimed));
  for (const binding of bindings) binding.fault ??= binder.rivalFault(binding, bindings);
  return bindings;
}

class Binder {
  readonly #statement: Statement;
  readonly #scope: Scope;
  readonly #figures: Figure[];

  constructor(statement: Statement, scope: Scope) {
    this.#statement = statement;
    this.#scope = scope;
    this.#figures = scope.units.flatMap((unit) =>
      unit.tokens.filter(isFigure).map((token) => scope.layout.figure(token, unit)),
    );
  }

  bind(claimed: ClaimedFigure): Binding {
    const options = this.#figures.flatMap((found) => {
      const agrees = this.#agrees(claimed, found);
      if (agrees === 'no') return [];
      const unsure =
        agrees === 'unsure'
          ? fault('doubtful', claimed, `${claimed.token.text} is there only if day and month are read one way`, found)
          : undefined;
      return [
        { claimed, found, fault: unsure ?? this.#currencyFault(claimed, found) ?? this.#roleFault(claimed, found) },
      ];
    });
    const rank = (option: (typeof options)[number]) => this.#affinity(claimed, option.found) + (option.fault ? 0 : 100);
    const best = options.sort((a, b) => rank(b) - rank(a))[0];
    if (best) return best;

    const [instead] = this.#rivals(claimed);
    const isSameThing =
      instead && (this.#affinity(claimed, instead) >= DOUBT_MARGIN || instead.unit.kind !== 'sentence');
    if (isSameThing)
      return {
        claimed,
        fault: fault(
          'contradicted',
          claimed,
          `the source has ${instead.token.text}, not ${claimed.token.text}`,
          instead,
        ),
      };
    return { claimed, fault: fault('missing', claimed, `${claimed.token.text} is not in the closest source`) };
  }

  /** Another figure that the claim's words describe better shows that the claim took the wrong one. */
  rivalFault({ claimed, found }: Binding, all: Binding[]): Fault | undefined {
    if (!found || (claimed.token.kind === 'amount' && claimed.token.form === 'ordinal')) return undefined;
    for (const rival of this.#rivals(claimed)) {
      if (this.#agrees(claimed, rival) !== 'no' || !this.#competes(claimed, found, rival)) continue;
      let lead = this.#affinity(claimed, rival) - this.#affinity(claimed, found);
      // When the claim has the rival too, the question is whether the two were swapped.
      const other = all.find(
        (binding) => binding.claimed !== claimed && this.#agrees(binding.claimed, rival) === 'yes',
      );
      if (other) lead = Math.min(lead, this.#affinity(other.claimed, found) - this.#affinity(other.claimed, rival)) * 2;
      const isLoose =
        found.unit.kind === 'sentence' && !isMoney(found) && !found.percent && this.#affinity(claimed, found) > 1;
      if (lead < (isLoose ? PROSE_DOUBT_MARGIN : DOUBT_MARGIN)) continue;
      const kind =
        lead >= CONTRADICTION_MARGIN && (found.unit.kind !== 'sentence' || isMoney(found))
          ? 'contradicted'
          : 'doubtful';
      return fault(
        kind,
        claimed,
        `the source has ${rival.token.text} for this; ${claimed.token.text} belongs to something else`,
        rival,
      );
    }
    return undefined;
  }

  #competes(claimed: ClaimedFigure, found: Figure, rival: Figure): boolean {
    const hasRightRole =
      found.role !== undefined && (found.role === claimed.role || (found.role === 'total' && !claimed.role));
    if (!hasRightRole || rival.role === found.role) return true;
    if (rival.unit.kind !== 'row' || rival.unit === found.unit || rival.token.kind === 'date') return false;
    // A total is not what one of its rows came to.
    const ownWords = (row: Unit) =>
      row.tokens.filter(
        (token) => this.#isTelling(token) && this.#scope.holding(token.key).every((unit) => unit.kind === 'row'),
      );
    if (isRecordRow(rival.unit)) return ownWords(rival.unit).some((token) => token.kind !== 'word' || token.capital);
    const rows = rival.unit.table?.rows ?? [];
    const namesWhole =
      claimed.role === 'total' ||
      /\b(?:invoice|bill|order)\b.{0,25}\b(?:for|covering|covers)\b(?! \W?\d)/i.test(this.#statement.text);
    return !namesWhole && rows.length > 1 && rows.filter((row) => ownWords(row).length > 0).length === 1;
  }

  /** The figures that the claim could have meant, likeliest first. */
  #rivals(claimed: ClaimedFigure): Figure[] {
    const likelihood = (figure: Figure) =>
      this.#affinity(claimed, figure) + (figure.role && figure.role === (claimed.role ?? 'total') ? 0.5 : 0);
    return this.#figures
      .filter((figure) => areAlike(claimed, figure) && !this.#roleFault(claimed, figure))
      .map((figure) => ({ figure, score: likelihood(figure) }))
      .sort((a, b) => b.score - a.score)
      .map(({ figure }) => figure);
  }

  #currencyFault(claimed: ClaimedFigure, found: Figure): Fault | undefined {
    const [a, b] = [claimed.token, found.token];
    if (claimed.currency && found.currency && !sameCurrency(claimed.currency, found.currency)) {
      return {
        ...fault('contradicted', claimed, `the source gives it in ${found.currency}, not ${claimed.currency}`, found),
        about: 'currency',
      };
    }
    if (a.kind !== 'amount' || b.kind !== 'amount' || a.negative === b.negative) return undefined;
    const signIsSpoken =
      b.negative &&
      (NEGATIVE_WORDS.test(this.#statement.text) ||
        (isRecordRow(found.unit) && found.unit.tokens.some(({ kind }) => kind === 'date')));
    return signIsSpoken
      ? undefined
      : fault('doubtful', claimed, `the source has ${b.text}, with the other sign`, found);
  }

  #roleFault(claimed: ClaimedFigure, found: Figure): Fault | undefined {
    const inProse = found.unit.kind === 'sentence';
    const mismatch = (kind: Fault['kind'], what: string) =>
      fault(kind, claimed, `in the source, ${found.token.text} is ${what}`, found);
    if (claimed.token.kind === 'date') {
      if (!claimed.token.day) return undefined;
      if (claimed.role && found.role && !rolesAgree(claimed.role, found.role))
        return mismatch(inProse ? 'doubtful' : 'contradicted', `the ${found.role}, not the ${claimed.role}`);
      if (claimed.role === 'due date' && !found.role && !inProse)
        return mismatch('doubtful', 'not given as a due date');
      const isUnsaid =
        found.role === 'due date' && !claimed.role && !dateRolesIn(this.#statement.text).includes('due date');
      return isUnsaid && !inProse ? mismatch('doubtful', 'the due date') : undefined;
    }
    if (claimed.percent || claimed.token.form !== 'number' || claimed.measure) return undefined;
    const isItem = found.unit.kind === 'row' && found.unit.table?.itemised;
    if (
      isItem &&
      isMoney(claimed) &&
      !found.unit.tokens.some((token) => this.#isTelling(token) && token !== found.token)
    )
      return mismatch('contradicted', 'for one item, which the claim does not name');
    if (!found.role)
      return claimed.role === 'tax' && !inProse && !this.#sharesLabel(claimed, found)
        ? mismatch('doubtful', 'not given as tax')
        : undefined;
    if (claimed.role === found.role || (found.role === 'total' && (!claimed.role || claimed.role === 'balance')))
      return undefined;
    if (found.role === 'unit price') {
      const isSaid = /\b(?:each|apiece|per|at|rates?|priced?|unit)\b|[@×/]| an? (?:hour|day|month)/i.test(
        this.#statement.text,
      );
      return isSaid || inProse ? undefined : mismatch('contradicted', 'the price of one unit');
    }
    if (claimed.role)
      return mismatch(inProse ? 'doubtful' : 'contradicted', `the ${found.role}, not the ${claimed.role}`);
    return amountRole(this.#statement.text) === found.role ? undefined : mismatch('doubtful', `the ${found.role}`);
  }

  #agrees(claimed: ClaimedFigure, found: Figure) {
    return agreement(claimed, found, this.#statement, this.#scope.layout);
  }

  /** Whether a source's token is one that the claim has, and that says something. */
  #isTelling(token: Token): boolean {
    if (token.kind === 'amount' || (token.kind === 'word' && (token.stop || isLight(token.key)))) return false;
    return [...this.#statement.weights.keys()].some((own) => this.#scope.keysFor(own).includes(token.key));
  }

  #sharesLabel(claimed: ClaimedFigure, found: Figure): boolean {
    return this.#affinity(claimed, found) >= DOUBT_MARGIN;
  }

  /** How well the words around a claim's figure describe a source's. */
  #affinity(claimed: ClaimedFigure, found: Figure): number {
    let sum = 0;
    for (const [token, weight] of this.#statement.weights) {
      const nearness = claimed.label.get(token.key);
      if (!nearness || token === claimed.token) continue;
      sum +=
        Math.min(weight, 1.5) *
        nearness *
        Math.max(...this.#scope.keysFor(token).map((key) => found.label.get(key) ?? 0));
    }
    return sum;
  }
}

function fault(kind: Fault['kind'], claimed: Figure, reason: string, shown?: Figure): Fault {
  const isAmount = isMoney(claimed) || claimed.percent;
  const about = claimed.token.kind === 'date' ? 'date' : isAmount ? 'amount' : 'number';
  return { kind, about, reason, unit: shown?.unit };
}
