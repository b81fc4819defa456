import { Component, type ReactNode, Suspense } from 'react';
import { messageOf } from '../../lib/errors.ts';

/** Keeps a part that is still loading, or that failed, from taking the page with it. */
export class Boundary extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError = (error: unknown) => ({ failure: messageOf(error) });

  override render() {
    const { failure } = this.state;
    if (failure === undefined) return <Suspense>{this.props.children}</Suspense>;
    return (
      <p role="alert" className="text-bad">
        This part could not be shown ({failure}). Reload the page to try again.
      </p>
    );
  }
}
