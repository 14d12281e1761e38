import { Route, Switch } from 'wouter'
import { useSegments } from '@/shell/segments'
import { DraftList } from './DraftList'
import { Frame } from './Frame'
import './drafts.css'

export default function Drafts() {
  const [id = ''] = useSegments()
  return (
    <Switch>
      <Route path="/:id" nest>
        <Frame key={id} id={id} />
      </Route>
      <Route component={DraftList} />
    </Switch>
  )
}
