import './booking.js';
import './closure.js';
import './resource.js';
import './service.js';
import './settings.js';
import './waitlist.js';
