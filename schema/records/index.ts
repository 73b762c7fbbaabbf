import './entity.js';
import './record.js';
