const RESULT = 'section[aria-label="Flock result"]';

describe('/flock', () => {
  beforeEach(() => cy.startApp('flock'));

  it('reviews a branch: a checker rejects the first draft, and the revision passes', () => {
    cy.say('/mode take-the-wheel');
    cy.contains('[data-notice]', 'take-the-wheel');
    cy.say('/flock review this branch');
    cy.get('section[aria-label="Flock plan"]').should('contain', 'Wren').and('contain', 'phase 2');
    cy.contains('[data-helper=running]', 'Wren');
    cy.contains('[data-helper=complete]', 'Lark');
    cy.contains('h3', 'Phase 2').should('not.exist');
    cy.openGate('phase one');

    cy.get('section[aria-label="Flock review"]').should('contain', 'exactly 50');
    cy.get(RESULT)
      .should('contain', 'passed after revision')
      .and('contain', 'total > 50')
      .and('contain', '4 of 4 workers complete · 4 checkers')
      .and('not.contain', 'safe to merge');
    cy.get(RESULT).contains('button', 'Wren').click();
    cy.get('dialog').should('contain', 'git diff HEAD~1');
  });

  it('declines a small task with no worker started, and is not in the / menu', () => {
    cy.get('textarea[aria-label=Message]').type('/f');
    cy.contains('[role=option]', '/fork');
    cy.contains('[role=option]', '/flock').should('not.exist');
    cy.get('textarea[aria-label=Message]').clear();
    cy.say('/flock fix the typo');
    cy.get(RESULT).should('contain', 'declined').and('contain', 'A normal turn is faster');
    cy.modelRequests().should('have.length', 1);
  });
});
