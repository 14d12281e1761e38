import { graphql, query, setting, token } from './client'
import { languageField, report } from './dom'
import { drawMarket } from './market'
import { drawRuleset } from './ruleset'
import { resumeRun } from './run'
import { drawSheet } from './sheet'
import { drawShop, followShop } from './shop'

const Languages = graphql(`
  query Languages($setting: String!) {
    setting(key: $setting) {
      revision {
        sourceLocale
        locales
        language {
          locale
        }
      }
    }
  }
`)

function draw() {
  void drawRuleset()
  if (token) void Promise.all([drawSheet(), drawMarket(), drawShop()])
}

async function start() {
  const revision = (await query(Languages, { setting })).setting?.revision
  if (!revision) throw new Error(`This page needs the setting ${setting}, and a token for it.`)
  for (const tag of new Set([revision.sourceLocale, ...revision.locales])) {
    languageField.add(new Option(new Intl.DisplayNames(tag, { type: 'language' }).of(tag), tag))
  }
  languageField.value = revision.language.locale
  languageField.onchange = draw
  draw()
  if (!token) return
  followShop()
  await resumeRun()
}

const signIn = document.getElementById('sign-in') as HTMLFormElement
signIn.hidden = token !== null
signIn.onsubmit = (event) => {
  event.preventDefault()
  sessionStorage.setItem('token', (document.getElementById('token') as HTMLInputElement).value.trim())
  location.reload()
}
// Opening a link with a new token in the same tab changes only the fragment.
onhashchange = () => location.reload()

start().catch(report)
