// In place of the `bindings` package, which finds the addon by a stack trace that a bundle no longer has.
module.exports = () => require('better-sqlite3/build/Release/better_sqlite3.node');
