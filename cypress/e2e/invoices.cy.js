const helper = (box) => cy.contains('[data-helper]', `invoices in box ${box}`);

function receiptOf(box) {
  helper(box).find('button').first().click();
  return helper(box).find('[data-receipt]');
}

describe('forty invoices against a ledger', () => {
  it('are reconciled by helpers whose receipts show what cannot be trusted', () => {
    cy.startApp('invoices');
    cy.say('Reconcile the invoices against ledger.xlsx');
    cy.get('[data-helper=running]').should('have.length.at.least', 4);
    cy.openGate('helpers');

    // Worked out from the generator, apart from the product: 35 is booked ten cents too high.
    cy.contains('The ledger totals 66048.10, of which 59407.50 is matched.');
    cy.contains('Not matched: INV-1007, INV-1018, INV-1023, INV-1035.');

    helper(1).should('have.attr', 'data-helper', 'partial').and('contain', '9 read').and('contain', '1 unread');
    helper(3).should('contain', '10 read').and('contain', '1 flagged');
    helper(4).should('have.attr', 'data-helper', 'complete').and('not.contain', 'flagged');
    receiptOf(1).should('contain', 'INV-1007.pdf it is locked with a password').and('contain', '9 rows');
    helper(1).find('[data-line=read]').should('have.length', 10);
    helper(1).find('button').first().click();
    receiptOf(2).should('contain', 'INV-1018.pdf never opened');
    helper(2).find('button').first().click();
    receiptOf(3).should('contain', 'total 1672.95 is not in invoices/box-3/INV-1023.pdf');

    cy.rookery('run', 'Read every invoice yourself', '--new').its('code').should('equal', 0);
    cy.modelRequests().then((requests) => {
      const contextOf = (words) => {
        const last = requests.findLast(({ role, opening }) => role === 'main' && opening.includes(words));
        return JSON.stringify(last.body.messages).length;
      };
      cy.log(`${contextOf('Reconcile')} characters, against ${contextOf('yourself')} inline`);
      expect(contextOf('Reconcile')).to.be.below(contextOf('yourself') / 10);
    });
  });
});
