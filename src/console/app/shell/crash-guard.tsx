import { Component, type ReactNode } from 'react';
import { asApiError } from '../api/client.js';
import { Failure } from '../ui/states.js';

/** A page that throws as it is drawn would otherwise blank the whole console, its menu too. */
export class CrashGuard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: unknown): { error: Error } {
    return { error: asApiError(error) };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <div className="page">
        <Failure error={this.state.error} retry={() => this.setState({ error: undefined })} />
      </div>
    );
  }
}
