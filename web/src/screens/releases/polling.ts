/** The server announces the releases of one channel, but no new channel and no plan. So the screens that show those ask again. */
export const polling = { pollInterval: 2000 }
