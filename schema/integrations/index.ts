import './integration.js';
import './log.js';
