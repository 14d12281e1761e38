import { expect, type Locator, type Page } from '@playwright/test'

export const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true })
export const link = (within: Page | Locator, name: string) => within.getByRole('link', { name, exact: true })
export const rowOf = (page: Page, text: string) => page.getByRole('row').filter({ hasText: text })
export const tab = (page: Page, screen: string, name: string) => link(page.getByRole('navigation', { name: screen, exact: true }), name)

/** Submits the open dialog, and waits for it to close. */
export async function submit(page: Page, label: string) {
  await button(page.getByRole('dialog'), label).click()
  await expect(page.getByRole('dialog')).toBeHidden()
}

/** The same, for a dialog that asks for a reason. */
export async function confirm(page: Page, label: string) {
  await page.getByRole('dialog').getByLabel('Reason').fill('Testing')
  await submit(page, label)
}
