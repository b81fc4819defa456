const SHOWN_TERMINAL = '[data-terminal=shown]';

/**
 * Starts the built app and opens its page. Yields `{ folder, home, userHome, url, token, modelUrl }`, also as `@app`.
 *
 * `scenario` is `FILE` or `FILE#EXPORT` in scenarios/: a function of `{ gate }` that gives the options of `startApp`
 * (tests/support/app). A reply that awaits `gate('name')` is held until `cy.openGate('name')`. `options` adds to them.
 */
Cypress.Commands.add('startApp', (scenario, options) => {
  cy.closePage();
  cy.task('startApp', { scenario, options })
    .as('app')
    .then((app) => cy.visit(app.url).then(() => app));
});

Cypress.Commands.add('closePage', () => {
  cy.window({ log: false }).then((page) => {
    if (page.location.href !== 'about:blank') page.location.href = 'about:blank';
  });
  cy.get('main').should('not.exist');
});

Cypress.Commands.add('openGate', (name) => cy.task('openGate', name));
Cypress.Commands.add('modelRequests', () => cy.task('modelRequests'));
Cypress.Commands.add('waitForRequest', (text) => cy.task('waitForRequest', text));
Cypress.Commands.add('stopServer', (signal) => cy.task('stopServer', signal));
Cypress.Commands.add('startServer', () => cy.task('startServer'));

/** Runs the CLI in the app's folder and home. Yields `{ code, output }`. */
Cypress.Commands.add('rookery', (...args) => cy.task('rookery', args));

Cypress.Commands.add('say', (text) => {
  cy.get('textarea[aria-label=Message]').type(text, { delay: 0, parseSpecialCharSequences: false }).type('{enter}');
});

Cypress.Commands.add('typeInTerminal', (keys) => {
  cy.get(`${SHOWN_TERMINAL} .xterm-helper-textarea`).type(keys, { force: true, delay: 0 });
});

Cypress.Commands.add('terminalShows', (text) => cy.contains(`${SHOWN_TERMINAL} .xterm-rows > div`, text));

afterEach(() => {
  cy.task('closeApp', null, { log: false }).then((faults) => {
    if (faults.length > 0) throw new Error(`The scripted model found fault:\n${faults.join('\n')}`);
  });
});
