import { Component, type ReactNode } from 'react';
import { asApiError } from '../api/client.js';
import { ErrorNotice } from '../ui/states.js';

/** Shows the error of a page that throws while rendering, so that the menu keeps working. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: unknown): { error: Error } {
    return { error: asApiError(error) };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <div className="page">
        <ErrorNotice error={this.state.error} retry={() => this.setState({ error: undefined })} />
      </div>
    );
  }
}
