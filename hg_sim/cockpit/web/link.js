/** The websocket to the cockpit node. It reconnects by itself. */

const RETRY_MS = 500;

export class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  #seat;
  #page;

  /**
   * @param {"pilot" | `instructor?station=${string}`} seat
   * @param {object} page
   * @param {(news: News) => void} page.onNews
   * @param {() => Answer} page.answer
   * @param {(reason: string) => void} page.onLost
   */
  constructor(seat, page) {
    this.#seat = seat;
    this.#page = page;
    this.#connect();
  }

  /** @param {{seen?: boolean, command?: Command}} [extra] */
  send(extra) {
    if (this.#socket?.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify({ ...this.#page.answer(), ...extra }));
    }
  }

  #connect() {
    this.#socket = new WebSocket(`ws://${location.host}/_link/${this.#seat}`);
    this.#socket.onmessage = (event) => {
      /** @type {News} */
      const news = JSON.parse(event.data);
      // Input is sent in reply to each message, since a browser may throttle timers and frames.
      this.send({ seen: news.refusal === undefined });
      this.#page.onNews(news);
    };
    this.#socket.onclose = (event) => {
      this.#page.onLost(event.reason);
      setTimeout(() => this.#connect(), RETRY_MS);
    };
  }
}
