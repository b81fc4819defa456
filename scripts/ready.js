// Makes a checkout ready to run: installs what is missing, then builds what is stale.
await import('./install.js');
await import('./build.js');
