import './document.js';
import './search.js';
