/** The ids of the run and the sheet that the page shows. They are empty until there is a run. */
export const playing = { run: '', sheet: '' }
