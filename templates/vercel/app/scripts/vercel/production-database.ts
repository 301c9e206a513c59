/**
 * While this is empty, previews never migrate. To let them, paste the name that a production
 * build's log gives. A preview then migrates its own database, and fails if it is given this one.
 */
export const productionDatabase: string = "";
