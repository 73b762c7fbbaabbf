import './booking.js';
import './resource.js';
