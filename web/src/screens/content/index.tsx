import { Route, Switch } from 'wouter'
import { Browser } from './Browser'
import { DefinitionPage } from './Definition'
import './content.css'

export default function Content() {
  return (
    <Switch>
      <Route path="/definition" component={DefinitionPage} />
      <Route component={Browser} />
    </Switch>
  )
}
