import { Component, type ReactNode } from 'react'
import { Button, Empty, Page } from '@/ui'

interface Props {
  resetKey: string
  children: ReactNode
}

/** Keeps the navigation working when a screen fails, as it does when its code is gone after an upgrade. */
export class Boundary extends Component<Props, { failed: boolean }> {
  state = { failed: false }

  static getDerivedStateFromError() {
    return { failed: true }
  }

  componentDidUpdate(previous: Props) {
    if (this.state.failed && previous.resetKey !== this.props.resetKey) this.setState({ failed: false })
  }

  render() {
    if (!this.state.failed) return this.props.children
    return (
      <Page title="This screen failed">
        <Empty
          title="Reload to continue"
          action={
            <Button variant="primary" onClick={() => location.reload()}>
              Reload
            </Button>
          }
        >
          The server may have been upgraded, or out of reach, while the screen was loading.
        </Empty>
      </Page>
    )
  }
}
