export * from './changes'
export * from './mutation'
export * from './query'
export * from './subscription'
