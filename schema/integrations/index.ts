import './http-tool.js';
import './integration.js';
import './log.js';
