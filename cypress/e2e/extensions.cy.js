const TRUST = 'section[aria-label="Trust this folder?"]';

describe("a folder's own set-up", () => {
  beforeEach(() => cy.startApp('extensions'));

  it('runs an MCP server only once the card is accepted, and asks about its calls', () => {
    cy.say('add 2 and 40');
    cy.contains('[role=log]', 'I have no such tool.');
    cy.get(TRUST).should('contain', 'maths: node').contains('button', 'Trust').click();
    cy.get(TRUST).find('button').should('not.exist');
    cy.say('/mcp');
    cy.contains('[data-notice]', /maths\s+connected/, { timeout: 20_000 });

    cy.say('add 2 and 40');
    cy.get('section[aria-label=Approval]').should('contain', 'Call get-sum on maths').and('contain', '"b": 40');
    cy.contains('button', 'Allow once').click();
    cy.contains('[role=log]', /The server says:.*42/);
  });

  it('has its skills in the / menu', () => {
    cy.get('textarea[aria-label=Message]').type('/rel');
    cy.contains('[role=option]', 'Skill: Cut a release');
    cy.get('textarea[aria-label=Message]').type('ease v2{enter}');
    cy.contains('[role=log]', 'Following the release skill.');
  });
});
