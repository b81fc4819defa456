import { composer, conversation, idle, line, press, ready, recordSockets } from '../support/page.js';

describe('the connection', () => {
  it('shows the same after many reconnects as a page that opens afresh', () => {
    const sockets = recordSockets();
    cy.startApp('page#streaming');
    cy.say('Go');
    line('working');
    cy.openGate('start');
    for (const step of [0, 2, 4, 6]) {
      conversation().should('contain', `Step ${step}:`);
      cy.then(() => sockets.at(-1).close());
    }
    conversation().should('contain', 'All twelve are done.');
    idle();
    line('read').should('have.length', 12);
    conversation()
      .invoke('text')
      .then((seen) => {
        expect(sockets.length).to.be.greaterThan(1);
        cy.reload();
        conversation().should('have.text', seen);
      });
  });

  it('sends an unanswered message again, and it acts once', () => {
    const sockets = recordSockets();
    cy.startApp('page');
    ready().then(() => {
      const socket = sockets.at(-1);
      const send = socket.send.bind(socket);
      socket.send = (frame) => {
        send(frame);
        if (!String(frame).includes('"method":"send"')) return;
        socket.onmessage = null;
        socket.close();
      };
    });
    cy.say('Only once');
    conversation().should('contain', 'You said: Only once');
    cy.get('nav li').should('have.length', 1);
    cy.modelRequests().should('have.length', 1);
  });

  it('joins a message in the middle, while twenty more sockets stream it', () => {
    cy.startApp('page#held');
    cy.say('Count');
    conversation().should('contain', 'One two three');
    cy.reload();
    conversation().should('contain', 'One two three').and('not.contain', 'six');
    const heard = Array(20).fill('');
    cy.window().then(function (window) {
      const thread = new URLSearchParams(window.location.search).get('thread');
      for (const index of heard.keys()) {
        const socket = new window.WebSocket(`ws://${window.location.host}/ws`, ['rookery', this.app.token]);
        const watch = { id: `tab-${index}`, method: 'watch', params: { thread, agent: 'main' } };
        socket.onopen = () => socket.send(JSON.stringify(watch));
        socket.onmessage = ({ data }) => (heard[index] += data);
      }
    });
    const allHeard = (words) => () => expect(heard.filter((text) => text.includes(words))).to.have.length(20);
    cy.wrap(heard).should(allHeard('One two three'));
    cy.openGate('rest');
    conversation().should('contain', 'One two three four five six.');
    cy.wrap(heard).should(allHeard('five six.'));
  });

  it('says when the server is gone, keeps the draft, and comes back by itself', () => {
    cy.startApp('page');
    ready();
    cy.stopServer();
    cy.get('[data-link=offline]').should('contain', 'run rookery again');
    cy.say('Still there?');
    cy.get('[data-toast=error]').should('contain', 'Not sent');
    cy.startServer();
    cy.get('[data-link]').should('not.exist');
    composer().type('{enter}');
    conversation().should('contain', 'You said: Still there?');
  });

  it('says what to do without the token, and with a wrong one', () => {
    cy.startApp('page');
    ready();
    cy.clearLocalStorage();
    cy.reload();
    cy.get('[data-link=refused]').should('contain', 'open the address that it prints');
    cy.visit('/?view=usage#token=wrong');
    cy.get('[data-link=refused]');
    cy.get('@app').then(({ token }) => cy.visit(`/?view=usage#token=${token}`));
    cy.contains('h2', 'Usage');
    cy.location('hash').should('eq', '');
  });

  it('holds a bounded part of a long thread, and pages back to its start', () => {
    cy.startApp('page#long');
    cy.say('Read on');
    cy.contains('That was the last round.', { timeout: 120_000 }).should('be.visible');
    line('read').should('have.length.lessThan', 900);
    cy.reload();
    cy.contains('That was the last round.').should('be.visible');
    line('read').should('have.length.lessThan', 200);
    ready();
    press('{pageUp}');
    cy.contains('button', 'latest');
    conversation().should(([log]) => {
      log.scrollTop = 0;
      expect(log.querySelector('[data-said]')?.textContent).to.contain('Read on');
    });
    line('read').should('have.length', 1200);
    cy.contains('button', 'latest').click();
    cy.contains('That was the last round.').should('be.visible');

    // A line at the foot of the screen opens into sight.
    press('{alt}k{enter}');
    line('read').last().find('pre').should('be.visible');
  });
});
