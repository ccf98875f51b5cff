// SPDX-License-Identifier: MIT
pragma solidity ^0.8.0;

import "./Fees.sol";

// Zoë's shop <script>alert(1)</script> & 100% + more
contract Shop {
    struct Line { string item; int16[2] size; }

    event Sold(address indexed buyer, string indexed item, Line[] lines, uint256 fee);

    uint256 public immutable rate;

    constructor(uint256 rate_) { rate = rate_; }

    function buy(Line[] calldata lines, bytes4 tag) external returns (bytes4) {
        emit Sold(msg.sender, lines[0].item, lines, Fees.double(rate));
        return tag;
    }

    function branch() external returns (address) { return address(new Branch()); }
}

contract Branch { function name() external pure returns (string memory) { return "branch"; } }

interface Nothing { function none() external; }
