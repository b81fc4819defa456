import { conversation, goalBar, line } from '../support/page.js';

it('a goal fans out, fails an audit, outlives its page and is proved', () => {
  cy.startApp('goal', { env: { ROOKERY_BANNER: 'The model is scripted.' } });
  cy.contains('header', 'The model is scripted.').should('be.visible');
  cy.say('/mode auto-review');
  cy.location('search').should('contain', 'thread=');
  cy.say('/goal make the test suite pass');

  conversation().should('contain', 'Three tests fail, in three modules.');
  for (const module of ['money', 'discount', 'period'])
    conversation().should('contain', `Why the ${module} test fails`);
  goalBar().should('contain', 'make the test suite pass');
  cy.get('[data-helper=running]').should('have.length', 3);

  // The page is closed while all three helpers are at work, and the goal goes on without it.
  cy.location('href').then((address) => {
    cy.closePage();
    cy.openGate('helpers');
    cy.waitForRequest('special-cases the year 2024');
    cy.visit(address);
  });

  // The new page has what it missed, and the first half of a sentence that the model has not finished.
  conversation().should('contain', 'special-cases the year 2024').and('contain', 'The auditor is right.');
  conversation().should('not.contain', 'leap-year rule');
  cy.openGate('sentence');
  conversation().should('contain', 'The auditor is right. I will use the real leap-year rule.');
  cy.get('section[aria-label=Proof]').should('contain', 'npm test').and('contain', 'src/period.js');
  cy.get('[data-audit]').should((audits) => {
    expect([...audits].map(({ dataset }) => dataset.audit)).to.eql(['failed', 'passed']);
  });
  line('edit').should('have.length', 4);
  line('check').should('have.length', 2).and('contain', 'exit 0');
  goalBar().should('contain', 'complete').and('contain', 'turn 2/50');

  cy.modelRequests().then((requests) => {
    const results = requests.filter(({ role }) => role === 'main').flatMap((request) => request.results);
    expect(results.filter(({ name }) => name === 'task')).to.have.length(3);
    expect(results.filter(({ name }) => name === 'bash').map(({ isError }) => isError)).to.eql([true, false, false]);
  });

  cy.typeInTerminal('git --no-pager diff src/period.js{enter}');
  cy.terminalShows('+ if (leap && month === 2)');
});
