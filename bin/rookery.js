#!/usr/bin/env node
// CommonJS, because starting Node's ES module loader costs more than loading Rookery does.
require('../dist/launch.cjs');
